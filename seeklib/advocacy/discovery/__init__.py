"""Finding campaigns, camps and coordination with no labels."""
