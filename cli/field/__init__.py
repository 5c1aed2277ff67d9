"""The commands of the field game."""
