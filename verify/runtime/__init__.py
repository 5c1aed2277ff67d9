"""Compiling kernels, and running workers."""
