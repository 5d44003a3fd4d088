"""The methods of the papers. Pure: no I/O, time is an argument and randomness is seeded."""
