"""Correlation networks, and the store that holds them."""
