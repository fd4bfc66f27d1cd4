"""Runs the blocks of a case. docs/flow.md gives the rules."""
