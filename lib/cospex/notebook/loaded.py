"""A study in memory, from a folder or from a notebook's tables."""

from collections.abc import Mapping
from contextlib import chdir
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from cospex.config import Config, complete, load_config
from cospex.config.addresses import local_path
from cospex.errors import InputError
from cospex.notebook.arguments import Tables, unpack
from cospex.profiles.checkup import check_inputs
from cospex.profiles.frames import study_from_frames
from cospex.profiles.inputs import require_inputs
from cospex.profiles.recount3 import run_table
from cospex.profiles.steps import TABLES
from cospex.profiles.study import Study
from cospex.profiles.synonyms import gene_aliases, read_synonyms
from cospex.readers.samples_sheet import read_samples
from cospex.readers.sheet import Sheet
from cospex.report.wording import counted

# The sections of the config that a search can change without reading the tables again.
SEARCH_SETTINGS = ("seed", "mining", "programmes", "significance", "enrichment", "references")
SETTINGS = ("profiles", "network", *SEARCH_SETTINGS)


@dataclass(frozen=True, eq=False, repr=False)
class LoadedStudy:
    """The config's paths start at `folder`. `profiles` has the tables of that name, if the study
    came from files."""

    study: Study
    config: Config
    folder: Path
    samples: Sheet | None = None
    profiles: dict[str, pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def aliases(self) -> list[list[str]]:
        """Each gene's other names."""
        references = self.config["references"]
        with chdir(self.folder):
            table = local_path(references.get("gene_ids", ""))
            return gene_aliases(table, references["taxon"], self.study.nodes.genes)

    def __repr__(self) -> str:
        nodes, datasets = self.study.nodes, self.study.datasets
        noun = "simulated " * self.config["example"] + "dataset"
        return (
            f"A cospex study of {counted(len(datasets), noun)}, "
            f"{sum(len(dataset.samples) for dataset in datasets):,} samples, "
            f"{len(nodes.genes):,} genes and {len(nodes.exons):,} events."
        )


def load(
    expression: Tables | str | Path | None = None,
    inclusion: Tables | None = None,
    hosts: Mapping[str, str] | None = None,
    *,
    samples: pd.DataFrame | None = None,
    groups: Mapping[str, str] | None = None,
    scale: str | None = None,
    **settings: Any,
) -> LoadedStudy:
    """Read a study folder's inputs, or take tables. Nothing is written.

    `expression` and `inclusion` each hold a frame of features by samples, or an AnnData, under
    each dataset's name. A dataset may lack either. A lone table is one cohort, unless `samples`, or
    its `obs`, has the column `dataset`.

    `hosts` maps each event to its gene, unless `inclusion` has a column `gene`. `samples` has the
    samples sheet's columns, such as `trait_NAME`. `groups` joins datasets that are not independent.
    Expression that cannot be logs is normalised and logged, unless `scale` is "log"; with "linear",
    any is. `settings` are sections of the config, such as `mining={"min_datasets": 3}`.
    """
    if isinstance(expression, str | Path):
        if not all(given is None for given in (inclusion, hosts, samples, groups, scale)):
            raise InputError(
                f"{expression} is a study folder, whose sheets name its tables, groups and scales."
            )
        return _from_folder(Path(expression).expanduser().absolute(), settings)
    config = with_settings({"datasets": ""}, settings, SETTINGS)
    study, sheet = study_of_tables(expression, inclusion, hosts, samples, config, scale, groups)
    return LoadedStudy(study, config, Path.cwd(), sheet)


def with_settings(config: Config, settings: Mapping[str, Any], allowed: tuple[str, ...]) -> Config:
    """A complete config, in which a section's keys of `settings` replace those of `config`."""
    if unknown := sorted(settings.keys() - set(allowed)):
        raise InputError(f"There is no setting `{unknown[0]}` here. Use: {', '.join(allowed)}.")
    changed = {
        key: config.get(key, {}) | _plain(value) if isinstance(value, Mapping) else value
        for key, value in settings.items()
    }
    return complete(config | changed, "The settings")


def study_of_tables(
    expression: Tables | None,
    inclusion: Tables | None,
    hosts: Mapping[str, str] | None,
    samples: pd.DataFrame | None,
    config: Config,
    scale: str | None,
    groups: Mapping[str, str] | None = None,
    known_hosts: Mapping[str, str] | None = None,
) -> tuple[Study, Sheet | None]:
    """And the samples' sheet, for their traits. `known_hosts` are those of the findings that the
    tables are only to be scored with."""
    tables, references = unpack(expression, inclusion, samples), config["references"]
    stated = tables.events.get("gene", pd.Series()).dropna().to_dict()
    study = study_from_frames(
        tables.expression,
        tables.inclusion,
        dict(known_hosts or {}) | stated | ({} if hosts is None else dict(hosts)),
        config,
        scale,
        groups=groups,
        samples=tables.samples,
        types=tables.events.get("type"),
        synonyms=read_synonyms(local_path(references.get("gene_ids", "")), references["taxon"]),
        to_score=known_hosts is not None,
    )
    return study, tables.samples


def _plain(value: Any) -> Any:
    """As YAML would give it."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Path) else value


def _from_folder(folder: Path, settings: Mapping[str, Any]) -> LoadedStudy:
    config = with_settings(load_config(folder), settings, SETTINGS)
    with chdir(folder):
        inputs = require_inputs(config)
        checkup = check_inputs(inputs, config)
        if checkup.problems or not checkup.index:
            raise InputError("\n".join(checkup.problems))
        samples = read_samples(config["samples"]) if config.get("samples") else None
        profiles = {name: getattr(checkup.index, name) for name in TABLES}
        if inputs.recount3:
            profiles["runs"] = run_table(inputs.recount3_by_accession)
    return LoadedStudy(checkup.index.study, config, folder, samples, profiles)
