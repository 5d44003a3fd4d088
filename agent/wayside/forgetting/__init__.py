"""Forgetting: choosing what goes, erasing it with all that was learned from it, and reaching every copy."""
