"""The commands `rectangles` and `crosscheck rectangles`."""
