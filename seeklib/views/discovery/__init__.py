"""Campaigns, camps, groups and bursts, each with a sentence to quote."""
