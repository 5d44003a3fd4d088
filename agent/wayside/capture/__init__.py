"""What is kept of a visit: its address, privacy, main text and links."""
