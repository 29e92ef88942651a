"""Expression and inclusion of each dataset, on one index of genes and exons."""
