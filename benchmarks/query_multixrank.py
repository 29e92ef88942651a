"""Run MultiXrank for benchmarks/query.py, in an environment of its own.

    python benchmarks/query_multixrank.py FOLDER

FOLDER holds config.yml, its layers and queries.txt. The scores go to scores.npy, as
queries x layers x nodes.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import multixrank
import numpy as np


def main():
    folder = Path(sys.argv[1])
    walker = multixrank.Multixrank(config=str(folder / "config.yml"), wdir=str(folder))
    nodes = np.array(walker.multiplexall_node_list2d[0], dtype=int)
    (n_layers,) = walker.multiplex_layer_count_list
    # It builds the same transition matrix for every seed, which would take hours.
    transitions = multixrank.TransitionMatrix(
        walker.multiplexall_obj, walker.bipartiteall_obj.bipartite_matrix, walker.lamb
    ).transition_matrixcoo
    multixrank.TransitionMatrix = lambda **_: SimpleNamespace(transition_matrixcoo=transitions)
    queries = np.loadtxt(folder / "queries.txt", dtype=int, ndmin=1)
    scores = np.zeros((len(queries), n_layers, nodes.max() + 1))
    for number, node in enumerate(queries):
        walker.pr = np.tile(nodes == node, n_layers) / n_layers
        ranking = walker.random_walk_rank()
        scores[number][:, nodes] = ranking["score"].to_numpy().reshape(n_layers, -1)
    np.save(folder / "scores.npy", scores)


if __name__ == "__main__":
    main()
