"""A private browsing companion."""
