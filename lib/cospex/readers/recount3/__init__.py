"""recount3's studies: where their files are, how they are fetched, and what they hold."""
