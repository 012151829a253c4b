"""Results of any form, read as a contest: crosstables, lists of pairs and matches, and ballots."""
