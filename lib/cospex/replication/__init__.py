"""Findings in datasets that were not mined."""
