"""The state of a community as a whole."""
