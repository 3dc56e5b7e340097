"""Plans a study's campaigns, runs and measures each, and collects the results into tidy tables."""
