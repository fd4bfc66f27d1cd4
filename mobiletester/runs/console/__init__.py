"""A conversation with the agent, on a device that is held for it."""
