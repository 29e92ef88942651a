"""What to ask of a study or a run."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from cospex.associations.sample_traits import match_traits
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import relate_traits
from cospex.errors import InputError
from cospex.mining.tables.joining import stacked
from cospex.networks.build import build_networks
from cospex.notebook.arguments import sample_sheet
from cospex.notebook.loaded import LoadedStudy
from cospex.notebook.result import Run
from cospex.query import targets
from cospex.query.answer import Answer, run_query
from cospex.query.networks import open_study, whole_networks
from cospex.query.stored import open_profiles
from cospex.readers.samples_sheet import as_sheet, read_samples
from cospex.runtime.freshness import find_results
from cospex.runtime.logs import tell
from cospex.runtime.settings import run_config

Source = Run | LoadedStudy | str | Path
Related = TypeVar("Related", bound=Run)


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


def relate(run: Related, samples: pd.DataFrame | str | Path) -> Related:
    """The run or score with the traits of `samples` in place of its own, also in the plots.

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
    findings = replace(findings, associations=associations)
    return replace(run, loaded=replace(run.loaded, samples=sheet), findings=findings)
