"""Maths that knows nothing of genes."""
