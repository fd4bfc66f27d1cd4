"""What to test: cases, their variables and secrets, and the files that they come in."""
