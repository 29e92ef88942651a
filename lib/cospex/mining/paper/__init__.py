"""The paper's definition of a cluster, its solver, and its uniform start."""
