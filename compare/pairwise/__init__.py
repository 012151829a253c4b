"""Things compared in pairs, such as dice or teams: their cycles and their maximal lottery."""
