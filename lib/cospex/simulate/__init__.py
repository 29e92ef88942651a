"""Simulated studies with planted modules."""
