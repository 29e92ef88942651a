"""The network job: from the profiles to the store."""

import logging
from itertools import product

from cospex.config import Config
from cospex.networks.build import Network, layer_names, own_network, searched_parts
from cospex.networks.store import Scales, open_network, write_listing, write_network
from cospex.paths import file_key
from cospex.profiles.study import load_study
from cospex.runtime.job import Job
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

log = logging.getLogger(__name__)


def write_networks(job: Job, settings: Config) -> None:
    """Build the networks that are not in the store as they would be built, and list all."""
    study, paths = load_study(job.paths.study, None), job.paths
    layers, parts = layer_names(study.nodes), searched_parts(study.nodes)
    files = {
        (layer, k): paths.network.format(key=file_key(name), layer=layer)
        for layer, (k, name) in product(layers, enumerate(study.names))
    }

    def build(task: tuple[str, int]) -> Scales:
        layer, dataset, path = task[0], study.datasets[task[1]], files[task]
        with job.piece(path, [paths.profile.format(key=file_key(dataset.name))], settings) as due:
            if due:
                write_network(path, own_network(dataset, study.nodes, layer, settings))
        log.info("%s, %s: %s", dataset.name, layer, "built" if due else "unchanged")
        network = Network(open_network(path), dataset, layer)
        for name, numbers, hosts in parts:
            if name == layer:
                network.scale(numbers, hosts)
        return network.scales

    # Dataset by dataset, so that the time left is judged by both layers.
    tasks = sorted(files, key=lambda task: task[1])
    with in_order(build, tasks, job.cores) as built:
        scales = dict(zip(tasks, progress(built, "Networks", len(tasks)), strict=True))
    job.companions.extend(files.values())
    for layer in layers:
        listed = {path: scales[task] for task, path in files.items() if task[0] == layer}
        write_listing(paths.listing.format(layer=layer), paths.study, layer, listed, job.manifest)
