"""Choosing rows: the candidates for one pile size, and the tree of such choices."""
