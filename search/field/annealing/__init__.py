"""Simulated annealing over rules: what a rule costs, how it changes, and where it starts."""
