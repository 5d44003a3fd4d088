"""Finding a page again, by its words and its meaning together."""
