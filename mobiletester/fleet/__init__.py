"""Runs on other machines' devices, as Temporal workflows. It needs the extra `fleet`."""
