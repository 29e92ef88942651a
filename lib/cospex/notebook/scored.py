"""Score new datasets with a run's findings, or with signatures alone."""

from collections.abc import Mapping
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from cospex.associations.sample_traits import match_traits
from cospex.associations.tables import no_associations
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import relate_traits
from cospex.config import Config, complete, study_config
from cospex.errors import InputError
from cospex.kinds import Kind
from cospex.mining.tables.joining import stacked
from cospex.notebook.arguments import Tables, sample_sheet
from cospex.notebook.loaded import LoadedStudy, study_of_tables
from cospex.notebook.result import ByLayer, Run, side_by_side
from cospex.notebook.running import open_run, require_cores
from cospex.paths import CONFIG_FILE
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import Study
from cospex.readers.recount3.fetch import cached_mirror
from cospex.readers.recount3.layout import Mirror, Recount3Study
from cospex.readers.samples_sheet import apply_sheet, as_sheet, read_samples
from cospex.readers.sheet import Sheet
from cospex.replication.new_datasets import read_new, without_mined
from cospex.replication.scoring import DRAWS, Scoring, score_datasets
from cospex.replication.signature_file import Signatures, as_signatures, read_signatures
from cospex.report.findings import Findings
from cospex.runtime.logs import tell

Place = str | Path
_MET_COLUMNS = ["family", "layer", "id", "symbol", "sign", "met"]


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Run):
    """A run of the new datasets, in which a finding's q-value is that of its replication.
    `families` has the verdicts of all kinds, and `activity` their tests in each dataset."""

    scoring: Scoring

    @cached_property
    def families(self) -> pd.DataFrame:
        return stacked([found.families for found in self.scoring.replication.values()])

    @cached_property
    def members(self) -> pd.DataFrame:
        """All of the signatures', with the id that each has `met` in the new datasets, or ""."""
        members = self.scoring.members
        return members.assign(layer=members["layer"].str[:-1])[_MET_COLUMNS]

    @cached_property
    def activity(self) -> pd.DataFrame:
        return stacked([found.activity for found in self.scoring.replication.values()])

    @cached_property
    def sample_scores(self) -> ByLayer:
        every = [found.sample_scores for found in self.scoring.replication.values()]
        return ByLayer(
            (layer, side_by_side(tables))
            for layer in ("genes", "exons")
            if (tables := [own[layer] for own in every if layer in own])
        )

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by its path in the folder of `cospex score`, without the ending."""
        tables = {"traits": self.traits, "replication.members": self.members}
        for kind, own in self.scoring.replication.items():
            parts = {"": own.families, ".datasets": own.activity}
            parts |= {f".samples.{layer}": table for layer, table in own.sample_scores.items()}
            home = f"{kind.name}/" * bool(kind.layer)
            tables |= {f"{home}replication{part}": table for part, table in parts.items()}
        return tables

    def _listed(self, kind: Kind) -> pd.DataFrame:
        found = self.scoring.replication.get(kind)
        return found.families if found else self.families[:0]


def score(
    run: Run | Place | pd.DataFrame,
    expression: Tables | Place | None = None,
    inclusion: Tables | None = None,
    hosts: Mapping[str, str] | None = None,
    *,
    samples: pd.DataFrame | Place | None = None,
    scale: str | None = None,
    annotation: Place | None = None,
    exons: Place | None = None,
    gene_ids: Place | None = None,
    draws: int = DRAWS,
    seed: int | None = None,
    cores: int = 1,
) -> Scored:
    """Score and test findings in new datasets, and relate them to the traits in `samples`.

    `run` may also be a study folder, or signatures as a file or a frame. The datasets are tables
    as for `load`, or a datasets sheet, which may need an `annotation` or a table of `exons`.
    `gene_ids` is as in the config. Paths in the sheet start at the study, if there is one.
    """
    require_cores(cores)
    signatures, mined = _signatures(run)
    config = _config(signatures, mined, seed)
    folder = mined.folder if mined else Path.cwd()
    sheet, known = _sheet(samples), _hosts(signatures, mined)
    recount3: dict[str, Recount3Study] = {}
    if gene_ids:
        config["references"]["gene_ids"] = str(Path(gene_ids).expanduser().absolute())
    if isinstance(expression, Place):
        source = str(expression)
        given = {"datasets": expression, "annotation": annotation, "exons": exons}
        given["samples"] = samples if isinstance(samples, Place) else None
        config |= {key: str(Path(own).expanduser().absolute()) for key, own in given.items() if own}
        with chdir(folder):
            new, recount3 = _from_sheet(config, None if given["samples"] else sheet, known)
    else:
        source = "The new tables"
        frame = _frame(sheet) if isinstance(samples, Place) else samples
        with chdir(folder):
            new, sheet = study_of_tables(
                expression, inclusion, hosts, frame, config, scale, None, known
            )
    if mined:
        new = without_mined(new, mined.study, mined.aliases, source)
    # First, since a fault in the sheet should not wait for the tests.
    with chdir(folder):
        traits = match_traits(new, sheet, recount3) if sheet or recount3 else None
    associations = no_associations()
    found = score_datasets(new, signatures, config, source, draws, cores)
    if traits:
        tested = relate_traits(found.study, found.results, traits)
        tell(traits.notes + untested_traits(traits, tested))
        associations = replace(associations, traits=tested, sample_traits=traits.table)
    findings = Findings(found.study, config, found.results, {}, associations, scored=True)
    return Scored(LoadedStudy(found.study, config, folder, sheet), findings, found)


def _signatures(source: Run | Place | pd.DataFrame) -> tuple[Signatures, LoadedStudy | None]:
    """And the study that they are of, if it is at hand."""
    if isinstance(source, pd.DataFrame):
        return as_signatures(source), None
    if isinstance(source, Place):
        if not Path(source).expanduser().is_dir():
            return read_signatures(Path(source).expanduser()), None
        source = open_run(source)
    if not isinstance(source, Run) or isinstance(source, Scored):
        raise InputError(
            f"A {type(source).__name__} has no signatures. Give a run, a study folder, or a file "
            "or a frame of signatures."
        )
    if source.signatures.empty:
        raise InputError(
            "The study has no family or programme to score. Its report says what to try."
        )
    return as_signatures(source.signatures), source.loaded


def _config(signatures: Signatures, mined: LoadedStudy | None, seed: int | None) -> Config:
    """A study adds its files of names and places. Its annotation may be newer than its run."""
    config = complete(
        signatures.settings | {"datasets": ""} | ({} if seed is None else {"seed": seed})
    )
    config["profiles"]["min_presence"] = 1
    spliced = (signatures.members["layer"] == "exons").any()
    config["network"]["layers"] = "both" if spliced else "genes"
    config["report"]["title"] = "cospex score"
    if mined:
        today = study_config(mined.folder) if (mined.folder / CONFIG_FILE).is_file() else {}
        known = (today if mined.config["datasets"] else {}) | mined.config
        config |= {key: known[key] for key in ("annotation", "exons", "recount3") if key in known}
        config["references"] |= {
            k: v for k, v in known["references"].items() if k in ("gene_ids", "taxon")
        }
        config["report"] = known["report"] | {"title": config["report"]["title"]}
    return config | {"results": "."}


def _sheet(samples: pd.DataFrame | Place | None) -> Sheet | None:
    if isinstance(samples, Place):
        return read_samples(str(samples))
    return None if samples is None else as_sheet(sample_sheet(samples))


def _frame(sheet: Sheet | None) -> pd.DataFrame | None:
    return sheet and pd.DataFrame(list(sheet.rows.values()), columns=sheet.columns)


def _from_sheet(
    config: Config, samples: Sheet | None, hosts: Mapping[str, str]
) -> tuple[Study, dict[str, Recount3Study]]:
    """And its studies of recount3, by dataset."""
    config = config | {"example": False}
    inputs, mirror = require_inputs(config, by_tissue=False), Mirror.of(config["recount3"])
    if inputs.recount3 and mirror.is_remote:
        cache = cached_mirror(mirror, inputs.recount3_by_accession.values())
        inputs = require_inputs(config | {"recount3": config["recount3"] | {"root": cache}}, False)
    if samples:
        inputs = replace(inputs, entries=apply_sheet(inputs.entries, samples))
    return read_new(inputs, config, hosts), inputs.recount3


def _hosts(signatures: Signatures, mined: LoadedStudy | None) -> dict[str, str]:
    if not mined:
        return dict(signatures.members.query("host != ''")[["id", "host"]].to_numpy())
    nodes = mined.study.nodes
    return dict(zip(nodes.exons["id"], nodes.genes["id"].to_numpy()[nodes.hosts], strict=True))
