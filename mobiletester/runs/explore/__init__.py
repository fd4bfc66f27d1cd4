"""Walks an app that has no cases yet, and writes its map, its findings and a smoke suite."""
