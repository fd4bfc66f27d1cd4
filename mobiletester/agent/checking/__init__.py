"""Testing expectations against the screen."""
