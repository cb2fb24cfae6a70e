"""What every other package builds on: errors, progress, settings and the cache of derived values."""
