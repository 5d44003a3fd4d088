"""Bringing pages from outside: feeds and web search. Nothing here runs until the person switches it on."""
