"""Benchmarks. `python -m bench NAME` prints one's figures, and exits 1 when a target is missed."""
