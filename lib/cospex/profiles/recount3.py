"""A dataset from a study of recount3, and the steps before it is read."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from cospex.errors import InputError, noting
from cospex.profiles.presence import MIN_SAMPLES
from cospex.readers.abundance import Abundance
from cospex.readers.datasets_sheet import Entry
from cospex.readers.junctions import rail_ids
from cospex.readers.numbers import open_values
from cospex.readers.recount3.fetch import (
    fetch,
    fetch_study,
    link_into_study,
    sizes_to_fetch,
    with_cached_metadata,
)
from cospex.readers.recount3.gene_sums import read_gene_sums
from cospex.readers.recount3.layout import METADATA, Mirror, Recount3Study, UnknownStudy
from cospex.readers.recount3.runs import Runs, read_runs
from cospex.readers.references.download import NotOnServer
from cospex.readers.sample_spellings import Listed
from cospex.readers.table import first_few
from cospex.readers.trait_columns import PREFIX
from cospex.runtime.machine import size_text
from cospex.runtime.progress import progress

log = logging.getLogger(__name__)


def read_recount3(entry: Entry) -> tuple[Entry, Abundance, dict[str, str]]:
    """The entry with the metadata's subjects and measures; its genes; its samples by rail_id."""
    assert entry.recount3 is not None
    files, runs = entry.recount3["files"], read_runs(entry.recount3)
    if len(runs.kept) < len(runs.table):
        log.warning("Dataset `%s`: %s has %s.", entry.name, entry.recount3["accession"], runs)
    if runs.table["reads"].isna().all():
        log.warning("Dataset `%s`: no run's depth is known, so none counts as shallow.", entry.name)
    of_run = runs.table.query("run != sample").set_index("run")["sample"]
    for run in of_run.index.intersection([*entry.samples, *entry.excluded]):
        raise InputError(
            f"{entry.samples_sheet}: `{run}` is a run of `{entry.name}`. Name its sample, "
            f"`{of_run[run]}`."
        )
    genes = open_values(files["genes"])
    counted = runs.kept["run"].isin(genes.header) & runs.kept["rail_id"].isin(rail_ids(files["ID"]))
    if lacking := runs.kept["run"][~counted].tolist():
        log.warning("Dataset `%s`: runs without counts: %s.", entry.name, first_few(lacking))
    kept = runs.kept[counted]
    samples, listed = tuple(kept["sample"].unique()), Listed(entry.samples)
    chosen = kept[[not listed or sample in listed for sample in kept["sample"]]]
    if chosen.empty:
        raise InputError(
            f"{entry.recount3['accession']} has {runs}, and none is left for `{entry.name}`. Leave "
            f"it out, or list samples of the study, such as `{runs.table['sample'].iloc[0]}`."
        )
    by_run, by_id = (dict(chosen[[key, "sample"]].to_numpy()) for key in ("run", "rail_id"))
    abundance = replace(read_gene_sums(genes, files["lengths"], by_run), samples=samples)
    return _with_metadata(entry, runs, set(runs.table["sample"]) - set(samples)), abundance, by_id


def _with_metadata(entry: Entry, runs: Runs, gone: set[str]) -> Entry:
    """The samples sheet may list samples that are `gone`."""
    return replace(
        entry,
        samples=[sample for sample in entry.samples if sample not in gone],
        excluded=[sample for sample in entry.excluded if sample not in gone],
        covariates={
            column: {sample: value for sample, value in values.items() if sample not in gone}
            for column, values in entry.covariates.items()
        },
        quality={name: own.dropna().to_dict() for name, own in runs.quality.items()}
        | {name: own for name, own in entry.quality.items() if own},
        subjects=runs.subjects | entry.subjects,
    )


def require_samples(study: Recount3Study) -> Runs:
    runs = read_runs(study)
    if runs.kept["sample"].nunique() < MIN_SAMPLES:
        remedies = {
            "shallow": ", or lower recount3.min_reads",
            "single-cell": ", or set recount3.keep_single_cell if they are bulk",
        }
        causes = set(runs.table["left_out"])
        raise InputError(
            f"{study['accession']} is too small: it has {runs}, and a network needs at least "
            f"{MIN_SAMPLES} samples. Remove its row from the datasets sheet"
            f"{''.join(text for cause, text in remedies.items() if cause in causes)}."
        )
    return runs


def download_study(mirror: Mirror, study: Recount3Study) -> None:
    """One that is too small is refused before its counts are fetched."""
    log.info("%s", require_samples(with_cached_metadata(mirror, study)))
    cached = fetch_study(mirror, study)
    for role, place in mirror.places(study).items():
        link_into_study(mirror, place, cached.get(role))


def download_annotation(mirror: Mirror, place: str) -> None:
    link_into_study(mirror, place, fetch(mirror, place))


def preview_download(
    mirror: Mirror, studies: Iterable[Recount3Study], annotation: Iterable[str]
) -> tuple[list[str], list[str]]:
    """A line for each study and for the total, and the problems. Only metadata are fetched."""
    lines, problems, sizes = [], list[str](), []
    # A server that is down ends the whole preview.
    with noting(problems):
        for study in progress(list(studies), "Asking recount3"):
            places = mirror.places(study)
            try:
                described = with_cached_metadata(mirror, study)
                own = sizes_to_fetch(mirror, (p for r, p in places.items() if r not in METADATA))
            except (UnknownStudy, NotOnServer) as problem:
                problems.append(str(problem))
                continue
            with noting(problems):
                lines.append(f"{study['accession']}: {require_samples(described)}, {_total(own)}")
                sizes += own
        sizes += sizes_to_fetch(mirror, annotation)
        lines.append(f"Download: {_total(sizes)} with the annotation, into {mirror.cached('')}")
    return lines, problems


def _total(sizes: list[int | None]) -> str:
    return "at least " * (None in sizes) + size_text(sum(filter(None, sizes)))


def run_table(by_accession: Mapping[str, Recount3Study]) -> pd.DataFrame:
    """profiles/runs.tsv, from which a samples sheet can be written."""
    tables = []
    for accession, study in sorted(by_accession.items()):
        runs = read_runs(study)
        varying = runs.attributes.loc[:, runs.attributes.nunique() > 1].add_prefix(PREFIX)
        table = runs.table.drop(columns="rail_id").astype({"reads": "Int64"})
        table.insert(0, "study", accession)
        tables.append(table.join(varying, on="sample"))
    return pd.concat(tables, ignore_index=True)
