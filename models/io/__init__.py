"""Files, text and shells: what every problem reads and writes with."""
