"""The default router: signals about each candidate, weighed by small neural networks."""
