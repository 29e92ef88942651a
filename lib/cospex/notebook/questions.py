"""What to ask of a study or a run."""

from collections.abc import Iterable, Mapping
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cospex.associations.sample_traits import match_traits
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import relate_traits
from cospex.errors import InputError
from cospex.networks.build import build_networks
from cospex.notebook.arguments import Tables, sample_sheet
from cospex.notebook.loaded import LoadedStudy, study_of_tables
from cospex.notebook.result import Run, side_by_side, stacked
from cospex.query import targets
from cospex.query.answer import Answer, run_query
from cospex.query.networks import open_study, whole_networks
from cospex.query.stored import open_profiles
from cospex.readers.samples_sheet import as_sheet, read_samples
from cospex.replication.new_datasets import on_nodes, read_new
from cospex.replication.scoring import DRAWS, score_datasets
from cospex.replication.verdicts import Replication
from cospex.runtime.freshness import find_results
from cospex.runtime.logs import tell
from cospex.runtime.settings import run_config

Source = Run | LoadedStudy | str | Path


def query(source: Source, nodes: str | Iterable[str], **settings: Any) -> Answer:
    """The module around genes or events, in a run, a loaded study or a study folder.

    `settings` are `seed` and the keys of the config's `query` section, such as `max_size`.
    """
    if isinstance(source, str | Path):
        networks, config = open_study(source), run_config(Path(source), find_results(Path(source)))
    else:
        loaded = source.loaded if isinstance(source, Run) else source
        study, config = loaded.study, loaded.config
        factors = source.findings.networks if isinstance(source, Run) else None
        networks = whole_networks(study, factors or build_networks(study, config["network"], False))
        networks = replace(networks, dropped=loaded.profiles.get("dropped"))
    if isinstance(source, Run):
        programmes = stacked([source.splicing, source.expression])
        networks = replace(networks, families=source.families, programmes=programmes)
    return run_query(networks, nodes, **({"seed": config["seed"]} | config["query"] | settings))


def find_targets(source: Source, gene: str) -> targets.Targets:
    """The events that follow a gene's expression, best first, in `.targets`."""
    if isinstance(source, str | Path):
        study, dropped = open_profiles(Path(source), find_results(Path(source)))
    else:
        loaded = source.loaded if isinstance(source, Run) else source
        study, dropped = loaded.study, loaded.profiles.get("dropped")
    return targets.find_targets(study, gene, dropped)


def relate(run: Run, samples: pd.DataFrame | str | Path) -> Run:
    """The run with the traits of `samples` in place of its own, in `.traits` and in the plots.

    `samples` is a samples sheet, or a frame with its columns: `sample` (or the index), `dataset`,
    `trait_NAME`, `adjust_NAME`, `subject` and covariates. The search is not repeated.
    """
    is_file = isinstance(samples, str | Path)
    sheet = read_samples(str(samples)) if is_file else as_sheet(sample_sheet(samples))
    study, findings = run.loaded.study, run.findings
    traits = match_traits(study, sheet)
    if traits.values.columns.empty:
        raise InputError(
            f"{sheet.path} has no trait. Name each such column `trait_NAME`, as "
            "`frame.add_prefix('trait_')` does."
        )
    tested = relate_traits(study, findings.results, traits)
    tell(traits.notes + untested_traits(traits, tested))
    associations = replace(run.associations, traits=tested, sample_traits=traits.table)
    return Run(replace(run.loaded, samples=sheet), replace(findings, associations=associations))


def score(
    run: Run,
    expression: Tables | str | Path | None = None,
    inclusion: Tables | None = None,
    hosts: Mapping[str, str] | None = None,
    *,
    samples: pd.DataFrame | None = None,
    scale: str | None = None,
    draws: int = DRAWS,
    cores: int = 1,
) -> Replication:
    """Test a run's findings in datasets that were not mined: tables as for `load`, or a datasets
    sheet. The run knows its own events' `hosts`.

    The result has the tables of `cospex score`, with all kinds of finding in each.
    """
    mined, config = run.loaded.study, run.loaded.config
    if isinstance(expression, str | Path):
        sheet = str(Path(expression).absolute())
        with chdir(run.loaded.folder):
            new = read_new(config, {"datasets": sheet}, mined)
    else:
        nodes = mined.nodes
        known = dict(zip(nodes.exons["id"], nodes.genes["id"].to_numpy()[nodes.hosts], strict=True))
        layers = {"layers": "both" if len(nodes.exons) else "genes"}
        alone = config | {
            "profiles": config["profiles"] | {"min_presence": 1},
            "network": config["network"] | layers,
        }
        hosts = known if hosts is None else hosts
        with chdir(run.loaded.folder):
            own, _ = study_of_tables(
                expression, inclusion, hosts, samples, alone, scale, None, True
            )
        new = on_nodes(own, mined, "The new tables")
    found = list(score_datasets(new, run.findings.results, config, draws, cores).values())
    if not found:
        raise InputError("The run has no finding in a layer that the new datasets measure.")
    by_layer: dict[str, list[pd.DataFrame]] = {}
    for layer, table in (item for each in found for item in each.sample_scores.items()):
        by_layer.setdefault(layer, []).append(table)
    return Replication(
        stacked([each.families for each in found]),
        stacked([each.activity for each in found]),
        {layer: side_by_side(tables) for layer, tables in by_layer.items()},
    )
