"""The protocols of the papers, and baselines."""
