"""A problem of the user's own, with `is_solution` and `expand`, as a run."""
