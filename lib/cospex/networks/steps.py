"""From profiles to the store: each dataset's files, and the study's listings."""

from itertools import product

from cospex.config import Config
from cospex.networks.build import Network, layer_names, network_of, searched_parts
from cospex.networks.store import Scales, open_network, write_listing, write_network
from cospex.paths import ResultPaths, file_key
from cospex.profiles.profile import Profile
from cospex.profiles.stored_rows import Rows
from cospex.profiles.study import load_study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order


def write_networks(
    profile: Profile, layers: list[str], settings: Config, paths: ResultPaths
) -> None:
    abundance = Rows(profile.host_abundance, profile.hosts)
    for layer in layers:
        path = paths.network.format(key=file_key(profile.name), layer=layer)
        values = profile.expression if layer == "genes" else profile.inclusion
        write_network(path, network_of(layer, values, profile.hosts, abundance, settings))


def write_listings(paths: ResultPaths, cores: int = 1) -> None:
    study = load_study(paths.study, None)
    layers, parts = layer_names(study.nodes), searched_parts(study.nodes)
    files = {
        (layer, k): paths.network.format(key=file_key(name), layer=layer)
        for (k, name), layer in product(enumerate(study.names), layers)
    }

    def scaled(task: tuple[str, int]) -> Scales:
        network = Network(open_network(files[task]), study.datasets[task[1]], task[0])
        for layer, numbers, hosts in parts:
            if layer == network.layer:
                network.scale(numbers, hosts)
        return network.scales

    with in_order(scaled, list(files), cores) as found:
        scales = dict(zip(files, progress(found, "Scales", len(files)), strict=True))
    for layer in layers:
        listed = {path: scales[task] for task, path in files.items() if task[0] == layer}
        write_listing(paths, layer, listed)
