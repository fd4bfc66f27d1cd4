"""Reading text: the words of a step, and the labels of an app."""
