"""Timely responders (Ranganath, 2017, chapter 3), with its baselines."""
