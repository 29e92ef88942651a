"""Whether a finding is chance, and whether like data would give it again."""
