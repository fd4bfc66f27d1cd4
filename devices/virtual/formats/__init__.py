"""A frame in the hierarchy formats that real drivers give."""
