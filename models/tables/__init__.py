"""A table problem of the user's own."""
