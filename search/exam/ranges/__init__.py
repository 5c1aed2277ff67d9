"""Which starts of a whole range are in a class."""
