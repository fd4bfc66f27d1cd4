"""Asking a model what a step means, and holding its answer against the step."""
