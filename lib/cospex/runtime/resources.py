"""The one model of each job's memory and time, for the rules and for `cospex check`.

It is in bytes and seconds of CPU. `benchmarks/scale.py` holds it against measured runs.
"""

import math
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import psutil

from cospex.config import Config
from cospex.errors import InputError
from cospex.kinds import KINDS
from cospex.paths import ResultPaths
from cospex.profiles.checks.limits import LIMITS, check_count
from cospex.profiles.inputs import Inputs
from cospex.profiles.sizes import Size, counted_size, estimated_size, text_bytes
from cospex.profiles.study import Dataset
from cospex.runtime.machine import size_text

# Python with its libraries and the compiler, a forked worker's own part of that, and their start.
_PROCESS, _WORKER, _START = 550e6, 80e6, 1.5
# A further worker must have this much to do.
_SECONDS_A_WORKER = 3
_MOST_READERS = 16
# A node has 30 neighbours and a twin.
_BYTES_A_NODE = 124
# Estimates are good to this factor, so only what exceeds a bound by more is refused by them.
_DOUBT = 1.1
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Cost:
    """A job holds its `shared` bytes once, and those of `each` in every worker. Up to `most` of
    them divide its `parallel` seconds."""

    shared: float = 0
    serial: float = 0
    each: float = 0
    parallel: float = 0
    most: int = 1

    def memory(self, workers: int = 1) -> float:
        return _PROCESS + self.shared + workers * (self.each + _WORKER * (workers > 1))

    def seconds(self, workers: int = 1) -> float:
        return _START + self.serial + self.parallel / workers

    def workers(self, cores: int, memory: float) -> int:
        """As many as help, and fit."""
        useful = min(cores, self.most, int(self.parallel / _SECONDS_A_WORKER))
        return max([n for n in range(2, useful + 1) if self.memory(n) <= memory], default=1)

    def minutes_to_allow(self, workers: int) -> int:
        """For a cluster's time limit, on a node that may be far slower."""
        return math.ceil(10 + 5 * self.seconds(workers) / 60)


@dataclass(frozen=True)
class Costs:
    """Of a study whose datasets have these `sizes`. `references` has each analysis's files by
    their role."""

    sizes: Sequence[Size]
    inputs: Inputs
    config: Config
    references: Collection[Mapping[str, str]] = field(default_factory=list)

    @cached_property
    def jobs(self) -> dict[str, Cost]:
        """Of the default run, by rule."""
        layers, queries = self.inputs.layers, len(self.config["queries"])
        reading = self._values(layers) + 2 * self._factors(layers)
        nodes = self._nodes(layers)
        jobs = {
            "catalogue": self._catalogue(),
            "index": self._index(),
            "build_networks": self._networks(),
            "lay_references": self._references(),
            "mine_families": self._families(),
            "mine_programmes": self._programmes(),
            "enrich": self._enrichment(),
            "associate": Cost(400e6 + 2 * self._values(layers), 0.5 + 7e-7 * self._cells(layers)),
            "diagnostics": Cost(reading, 0.5 + 1e-5 * nodes + 5e-7 * self._cells(layers)),
            "answer_queries": Cost(reading, queries * (1 + 1e-6 * nodes)),
            "report_page": Cost(300e6 + reading, 3 + 1e-5 * nodes),
        }
        needed = {
            "catalogue": self.inputs.annotation,
            "lay_references": self.references,
            "answer_queries": queries,
        }
        return {rule: cost for rule, cost in jobs.items() if needed.get(rule, True)}

    @property
    def disk(self) -> float:
        """Of the profiles and networks. Hosts' abundances are at most as many as the genes'."""
        layers = self.inputs.layers
        adjusted = ["exons"] * (self.config["network"]["inclusion"] == "adjusted")
        values = self._values(["genes", "genes", "exons", *adjusted])
        return values + self._factors(layers) + 60 * sum(map(self._listed, self.sizes))

    def _nodes(self, layers: Iterable[str]) -> int:
        return sum(getattr(size, layer) for layer in layers for size in self.sizes)

    def _cells(self, layers: Iterable[str]) -> int:
        return sum(getattr(size, layer) * size.samples for layer in layers for size in self.sizes)

    def _values(self, layers: Iterable[str]) -> int:
        return 8 * self._cells(layers)

    def _factors(self, layers: Collection[str]) -> int:
        return 4 * self._cells(layers) + _BYTES_A_NODE * self._nodes(layers)

    def _widest(self, layer: str) -> int:
        return max(getattr(size, layer) for size in self.sizes)

    def _annotated(self) -> float:
        """An annotation has about a transcript, and an event, for every 1,000 bytes."""
        return text_bytes(self.inputs.annotation, compression=15) / 1000

    def _listed(self, size: Size) -> float:
        """The rows of a profile's tables, which also have what is absent."""
        return max(size.features + size.events, self._annotated())

    def _neighbours(self, layers: Iterable[str]) -> float:
        """The one step that grows with the square of the nodes."""
        return sum(
            getattr(size, layer) ** 2 / 2 * (0.9e-9 + 0.025e-9 * size.samples)
            for layer in layers
            for size in self.sizes
        )

    def _catalogue(self) -> Cost:
        return Cost(3000 * self._annotated(), 7e-5 * self._annotated())

    def _index(self) -> Cost:
        def cells(size: Size) -> float:
            return (self._listed(size) + size.events) * size.samples

        listed = sum(map(self._listed, self.sizes))
        return Cost(
            shared=self._values(["genes", "exons"]) + 200 * listed + 500 * self._annotated(),
            serial=0.5 + 3e-6 * listed,
            each=max(1200 * self._listed(size) + 64 * cells(size) for size in self.sizes),
            parallel=sum(0.05 + 1e-5 * self._listed(s) + 3e-7 * cells(s) for s in self.sizes),
            most=min(len(self.sizes), _MOST_READERS),
        )

    def _networks(self) -> Cost:
        layers = self.inputs.layers
        return Cost(
            shared=self._values(layers),
            each=max(max(s.genes, s.exons) * (1000 + 100 * s.samples) for s in self.sizes),
            parallel=self._neighbours(layers)
            + 2e-7 * self._cells(layers)
            + 5e-6 * self._nodes(layers),
            most=min(len(layers) * len(self.sizes), _MOST_READERS),
        )

    def _references(self) -> Cost:
        """The files are read one after another, and little of each is kept."""
        peaks, total = [0.0], 0
        for files in self.references:
            sizes = {role: Path(p).stat().st_size for role, p in files.items() if Path(p).is_file()}
            # The genome is read a chromosome at a time.
            chromosome = min(20 * sizes.get("genome", 0), 1500e6)
            # Beyond 100 MB, most of a file is other organisms' rows or peaks, which cost little.
            tables = sum(size for role, size in sizes.items() if role != "genome")
            peaks.append(min(30 * tables, 3000e6) + chromosome)
            total += sum(sizes.values())
        return Cost(50e6 + max(peaks), 2e-7 * total)

    def _enrichment(self) -> Cost:
        """A worker for each kind of finding."""
        count = len(self.references)
        return Cost(300e6 * bool(count), 1, 300e6 * bool(count), 5 * count, most=len(KINDS))

    def _search(self, layers: Collection[str], searches: float, copies: int) -> Cost:
        """The real search comes first, and then workers share the others. Each holds one resample's
        factors."""
        pairs = max(map(self._widest, layers))
        once = 0.03 + 8e-5 * pairs + 2e-6 * self._nodes(layers) + 5e-8 * self._cells(layers)
        return Cost(
            shared=1.5 * self._values(layers) + copies * self._factors(layers),
            serial=3 * once,
            each=3000 * pairs + 40 * pairs * len(self.sizes) + self._factors(layers),
            parallel=searches * once,
            most=self.config["significance"]["shards"],
        )

    def _families(self) -> Cost:
        layers, mining = self.inputs.layers, self.config["mining"]
        if "genes" not in layers:
            return Cost()
        # Shuffling stops early, after about half of them.
        searches = len(layers) * self.config["significance"]["shuffles"] / 2
        cost = self._search(layers, searches, copies=2)
        if mining["start"] != "uniform":
            return cost
        # A byte for each ordered pair, which every iteration of every round multiplies.
        matrices = sum(getattr(size, layer) ** 2 for layer in layers for size in self.sizes)
        once = 2e-11 * matrices * mining["rounds"] * mining["iterations"] * len(mining["grid"])
        return Cost(
            cost.shared + matrices + max(map(self._widest, layers)) ** 2,
            cost.serial + 2e-8 * matrices,
            cost.each,
            (1 + searches) * once,
            cost.most,
        )

    def _programmes(self) -> Cost:
        """One layer after the other. Its resamples take about as long as its shuffles."""
        shuffles = self.config["significance"]["shuffles"]
        parts = [self._search([layer], 2 * shuffles, copies=2) for layer in self.inputs.layers]
        return Cost(
            max(part.shared for part in parts),
            sum(part.serial for part in parts),
            max(part.each for part in parts),
            sum(part.parallel for part in parts),
            parts[0].most,
        )


def estimated_costs(
    inputs: Inputs, config: Config, references: Collection[Mapping[str, str]], sample: bool = False
) -> Costs:
    """Before the tables are read. Unless they are sampled, every row counts as a node."""
    settings, with_exons = config["profiles"] if sample else None, "exons" in inputs.layers
    sizes = [estimated_size(entry, with_exons, settings) for entry in inputs.entries]
    return Costs(sizes, inputs, config, references)


def counted_costs(estimated: Costs, datasets: Iterable[Dataset]) -> Costs:
    by_name = dict(zip((e.name for e in estimated.inputs.entries), estimated.sizes, strict=True))
    sizes = [counted_size(dataset, by_name[dataset.name]) for dataset in datasets]
    return Costs(sizes, estimated.inputs, estimated.config, estimated.references)


def machine_memory() -> int:
    """Or a container's share of it."""
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if Path(path).exists()]
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdecimal, limits))])


def free_disk(results: str) -> int:
    """For the study in the working directory. A stored file gives way to its successor."""
    paths = ResultPaths(results)
    stores = Path(paths.profile).parent, Path(paths.network).parent
    folder = next(parent for parent in stores[1].parents if parent.is_dir())
    stored = sum(file.stat().st_size for store in stores for file in store.glob("*.n[pe][zt]"))
    return shutil.disk_usage(folder).free + stored


def require_room(costs: Costs, memory: float, rules: Collection[str], doubt: float = 1) -> None:
    """Refuse what the disk, or this `memory` with one worker, cannot hold."""
    sheet, results = costs.inputs.sheets[0], costs.config["results"]
    smaller = "raise the thresholds under `profiles`, or narrow profiles.events"
    needs = [(cost.memory(), rule) for rule, cost in costs.jobs.items() if rule in rules]
    if needs and max(needs)[0] > doubt * memory:
        raise InputError(
            f"{sheet}: the job `{max(needs)[1]}` needs {max(needs)[0] / 1e9:,.1f} GB of memory, "
            f"and there is {memory / 1e9:,.1f} GB. Use a larger machine or a cluster, {smaller}."
        )
    if {"index", "build_networks"} & set(rules) and costs.disk > doubt * free_disk(results):
        raise InputError(
            f"{sheet}: the profiles and networks need {size_text(costs.disk)} of disk in "
            f"{results}, and {size_text(free_disk(results))} is free. Free some, move the "
            f"study, {smaller}."
        )


def refuse_early(estimated: Costs, memory: float, rules: Collection[str]) -> None:
    """Before any table is read. Only a study that may be too large is looked at more closely."""
    try:
        _refuse(estimated, memory, rules, doubt=1 / _DOUBT)
    except InputError:
        closer = estimated_costs(estimated.inputs, estimated.config, estimated.references, True)
        _refuse(closer, memory, rules, _DOUBT)


def _refuse(costs: Costs, memory: float, rules: Collection[str], doubt: float) -> None:
    needed = min(costs.config["profiles"]["min_presence"], len(costs.sizes))
    for layer in costs.inputs.layers:
        # A node must be present in several datasets, so the largest alone proves nothing.
        count = sorted(getattr(size, layer) for size in costs.sizes)[-needed]
        if count > doubt * LIMITS[layer]:
            check_count(layer, count, costs.inputs.sheets[0], estimated=True)
    require_room(costs, memory, rules, doubt)
