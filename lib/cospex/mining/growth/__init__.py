"""From a few nodes to the module that they belong to."""
