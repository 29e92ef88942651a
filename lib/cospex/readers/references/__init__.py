"""Read reference databases in the formats in which they are published."""
