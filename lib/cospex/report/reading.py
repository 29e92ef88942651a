"""A finished run, read from its folder."""

from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from cospex.associations.tables import no_associations, read_associations
from cospex.config import Config
from cospex.enrichment.tables import no_enrichment, read_enrichment
from cospex.kinds import kinds_of
from cospex.mining.results import read_results
from cospex.networks.build import layer_names
from cospex.paths import ResultPaths
from cospex.profiles.checks.groups import describe_groups
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import Study, load_study
from cospex.profiles.synonyms import gene_aliases
from cospex.query.listed import TABLES, listed_queries
from cospex.query.networks import study_factors
from cospex.readers.datasets_sheet import Entry
from cospex.report.findings import Findings
from cospex.runtime.files import read_checksums, read_result

_TEXT = [
    *("dataset", "note", "group", "closest", "sample", "other_dataset", "other_sample"),
    *("query", "verdict", "family", "id", "symbol"),
]


@dataclass(frozen=True)
class Context:
    """What the page tells beside the findings. `groups` has sentences on the datasets that count
    as one, `queries` the tables of each query by name, and `checksums` the digests by path.
    `aliases` has each gene's other names, and `met` says how many of a score's members met."""

    entries: list[Entry]
    groups: list[str]
    queries: list[dict[str, pd.DataFrame]]
    checksums: dict[str, str]
    aliases: list[list[str]] = field(default_factory=list)
    met: list[str] = field(default_factory=list)


def read_findings(
    folder: Path, config: Config, earlier: Callable[[str], bool] = lambda _: False
) -> Findings:
    """What the run did not write is left out, and so are the files that are of an `earlier` one."""
    paths = ResultPaths(config["results"])
    study = load_study(folder / paths.study, None)

    def has(path: str) -> bool:
        return (folder / path).is_file() and not earlier(path)

    sought = kinds_of(layer_names(study.nodes))
    homes = {k: folder / paths.home(k) for k in sought if has(paths.table("families", k))}
    tested = [kind for kind in homes if not earlier(paths.table("enrichment/summary", kind))]
    associated = not any(map(earlier, paths.associations.values()))
    diagnostics, quality = paths.table("diagnostics"), paths.table("sample_quality")
    return Findings(
        study,
        config,
        {kind: read_results(home) for kind, home in homes.items()},
        {k: read_enrichment(homes[k]) if k in tested else no_enrichment({}) for k in homes},
        read_associations(paths, folder) if associated else no_associations(),
        study_factors(folder, paths, study),
        read_result(folder / diagnostics, _TEXT) if has(diagnostics) else None,
        read_result(folder / quality, ["dataset", "sample"]) if has(quality) else None,
    )


def read_context(folder: Path, config: Config, study: Study) -> Context:
    paths = ResultPaths(config["results"])
    with chdir(folder):
        inputs = require_inputs(config)
        aliases = gene_aliases(inputs.gene_ids, config["references"]["taxon"], study.nodes.genes)
    shared = read_result(folder / paths.table("profiles/shared_samples"), _TEXT)
    checksums = read_checksums(folder / paths.checksums)
    if not config["report"].get("samples"):
        # A dataset's file may be named after its sample, or be known by its digest.
        own = {file for entry in inputs.entries for file in entry.files}
        shared, checksums = shared.head(0), {p: d for p, d in checksums.items() if p not in own}
    return Context(
        inputs.entries,
        describe_groups(study.datasets, shared),
        [
            {
                part: read_result(folder / paths.query(name) / f"{part}.tsv", _TEXT)
                for part in TABLES
            }
            for name in listed_queries(config["queries"])
        ],
        checksums,
        aliases,
    )
