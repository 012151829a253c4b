"""The three judgements behind `verify`: of a saved solution, of a value and of a policy."""
