"""What to do and what to expect, as data. This is what a recording holds."""
