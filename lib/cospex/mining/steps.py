"""The jobs of a search, from files to files. A `shard` is such as `2-of-8`."""

from collections.abc import Mapping
from typing import Any

from cospex.kinds import KINDS
from cospex.mining import stage_files
from cospex.mining.pipeline import Miner
from cospex.mining.results import no_results, write_results
from cospex.mining.search import Harvest
from cospex.mining.significance.stability import RESAMPLES
from cospex.networks.build import layer_names
from cospex.networks.store import open_networks
from cospex.paths import ResultPaths
from cospex.profiles.study import load_study

# A job's files, by their role: its `searches`, `resamples` and `shuffles`.
Files = Mapping[str, Any]


def open_miner(paths: ResultPaths, kind: str, settings: Mapping[str, Any], cores: int) -> Miner:
    study = load_study(paths.study, None)
    listings = {layer: [paths.listing.format(layer=layer)] for layer in layer_names(study.nodes)}
    return Miner(study, open_networks(listings, study), KINDS[kind], settings, cores)


def write_search(miner: Miner, output: str) -> None:
    (point,) = miner.points
    stage_files.save_harvest(miner.search(point), output)


def write_resamples(miner: Miner, files: Files, shard: str, output: str) -> None:
    numbers = range(RESAMPLES)[_part(shard)]
    stage_files.save_resamples(miner.resample(_candidates(miner, files), numbers), output)


def write_shuffles(miner: Miner, files: Files, shard: str, output: str) -> None:
    """The first ones or, given those, the further ones."""
    if first := stage_files.load_shuffles(files.get("shuffles", ())):
        found = miner.shuffling.further(_findings(miner, files).families, first, _part(shard))
    else:
        found = miner.shuffling.first(_part(shard))
    stage_files.save_shuffles(found, output)


def write_tables(
    paths: ResultPaths, kind: str, settings: Mapping[str, Any], files: Files, cores: int
) -> None:
    """A kind that is not searched has tables without rows."""
    results = no_results()
    if files["searches"]:
        miner = open_miner(paths, kind, settings, cores)
        results = miner.tables(
            _findings(miner, files), stage_files.load_shuffles(files["shuffles"])
        )
    write_results(results, paths.home(KINDS[kind]))


def _candidates(miner: Miner, files: Files) -> Harvest:
    return miner.candidates(map(stage_files.load_harvest, files["searches"]))


def _findings(miner: Miner, files: Files) -> Harvest:
    return miner.findings(_candidates(miner, files), stage_files.load_resamples(files["resamples"]))


def _part(shard: str) -> slice:
    number, count = map(int, shard.split("-of-"))
    return slice(number - 1, None, count)
