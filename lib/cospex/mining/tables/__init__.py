"""From findings to rows, in the user's own ids."""
