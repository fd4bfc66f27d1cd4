"""The HTTP service: a thin way in to `mobiletester.runs`."""
