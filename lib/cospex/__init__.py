"""Frequent coupled clusters of co-expressed genes and co-spliced exons."""
