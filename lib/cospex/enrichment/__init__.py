"""What the families mean: enrichment in reference sets, against random families."""
