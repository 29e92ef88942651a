"""A package, so that `enrichment.made` is not sought in benchmarks/enrichment.py."""
