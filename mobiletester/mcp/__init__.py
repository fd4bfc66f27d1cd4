"""Serves the devices and the runs to coding agents, by the Model Context Protocol."""
