"""Writing a case step by step, for a caller that is itself the model, such as a coding agent."""
