"""Social foci (Ranganath, 2017, chapter 4), with its baselines."""
