"""Start from a gene or an exon: the seeded Markov chain, and dataset diagnostics."""
