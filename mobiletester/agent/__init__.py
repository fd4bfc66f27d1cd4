"""One case on one device."""
