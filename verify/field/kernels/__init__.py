"""The compiled loops that play games. Only arrays and integers go in and out."""
