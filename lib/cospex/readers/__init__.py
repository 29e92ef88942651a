"""Read the files that users bring."""
