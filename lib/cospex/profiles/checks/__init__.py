"""Whether a study's values are what they claim to be."""
