"""Arrays, solvers and the optimiser. Nothing here knows of posts or people."""
