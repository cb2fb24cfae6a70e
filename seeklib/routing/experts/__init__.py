"""Cold-start experts (Zhao et al., 2015), with its baselines."""
