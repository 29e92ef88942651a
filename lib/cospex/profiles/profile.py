"""One dataset's profiles, before they meet those of the other datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.catalogue import Catalogue
from cospex.profiles.covariates import design_matrix, regress_out
from cospex.profiles.exons import (
    Exons,
    exons_from_events,
    exons_from_transcripts,
    genes_from_events,
    no_exons,
)
from cospex.profiles.genes import Genes, genes_from_table, genes_from_transcripts
from cospex.profiles.pairing import check_pairing
from cospex.profiles.presence import MIN_SAMPLES, exon_reasons, gene_reasons, row_means
from cospex.profiles.quantify import Values
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import Abundance
from cospex.readers.splicing.events import Inclusion

NO_EXPRESSION = "given without expression"


@dataclass(frozen=True)
class Measurements:
    """A dataset as it was read. Both tables have the same samples, in the same order. Without
    expression, `abundance` has no rows."""

    name: str
    abundance: Abundance
    of_transcripts: bool = False
    scale: str = ""
    inclusion: Inclusion | None = None
    covariates: Mapping[str, Sequence[float | str]] = field(default_factory=dict)
    group: str = ""


@dataclass(frozen=True)
class Profile:
    """`genes` and `exons` list all that was read, each with the `reason` for its absence or "".

    The arrays hold the rows that are present.
    """

    name: str
    source: str
    format: str
    match_rate: float
    samples: tuple[str, ...]
    genes: pd.DataFrame
    expression: Values
    exons: pd.DataFrame
    inclusion: Values
    host_abundance: Values
    unused: pd.DataFrame
    group: str = ""
    fitted_terms: int = 0


def make_profile(
    data: Measurements,
    settings: Config,
    catalogue: Catalogue | None = None,
    named_exons: pd.DataFrame | None = None,
    with_exons: bool = True,
    synonyms: Synonyms = DATES_ONLY,
) -> Profile:
    """`settings` is the config's `profiles` section."""
    source, samples = data.abundance.source, tuple(data.abundance.values.columns)
    design = design_matrix(data.covariates, len(samples))
    fitted_terms = int(np.linalg.matrix_rank(design)) - 1 if data.covariates else 0
    _check_samples(data, fitted_terms)
    measured = len(data.abundance.values) > 0
    if data.inclusion and not measured:
        genes = genes_from_events(data.inclusion, named_exons, catalogue, synonyms)
    elif data.of_transcripts:
        assert catalogue is not None
        genes = genes_from_transcripts(data.abundance, data.scale, catalogue, settings, synonyms)
    else:
        genes = genes_from_table(data.abundance, data.scale, catalogue, settings, synonyms)
    exons = no_exons(len(samples))
    if with_exons and data.inclusion:
        exons = exons_from_events(data.inclusion, genes, named_exons, catalogue, synonyms, settings)
    elif with_exons and catalogue and genes.transcripts is not None:
        exons = exons_from_transcripts(catalogue, genes.transcripts, settings)

    expression, inclusion, abundance = genes.expression, exons.inclusion, genes.abundance
    absent_exons = exon_reasons(inclusion, settings)
    if data.inclusion and measured:
        varying = absent_exons == ""
        hosts = pd.Index(genes.table["key"]).get_indexer(exons.table["host"][varying])
        check_pairing(data.abundance, data.inclusion, inclusion[varying], expression, hosts)
    if data.covariates:
        expression = regress_out(expression, design, MIN_SAMPLES)
        abundance = np.exp2(expression) - (0 if genes.as_given else 1)
        inclusion = np.where((absent_exons == "")[:, None], inclusion, np.nan)
        inclusion = regress_out(inclusion, design, MIN_SAMPLES)
        absent_exons = np.where(absent_exons == "", exon_reasons(inclusion, settings), absent_exons)
    absent_genes = gene_reasons(expression, None if genes.as_given else genes.abundance, settings)
    if not measured:
        absent_genes[:] = NO_EXPRESSION
    present = absent_exons == ""
    unused = exons.unused
    if data.inclusion and data.inclusion.format == "rmats":  # each run numbers its events anew
        unused = unused.assign(id=f"{data.name}:" + unused["id"])
    return Profile(
        name=data.name,
        source=source,
        format="+".join(p.format for p in (data.abundance, data.inclusion) if p and p.format),
        match_rate=genes.match_rate,
        samples=samples,
        genes=genes.table.assign(level=row_means(expression), reason=absent_genes.astype(str)),
        expression=expression[absent_genes == ""],
        exons=exons.table.assign(reason=absent_exons.astype(str)),
        inclusion=inclusion[present],
        host_abundance=_of_hosts(abundance, genes, exons)[present],
        unused=unused,
        group=data.group,
        fitted_terms=fitted_terms,
    )


def _check_samples(data: Measurements, terms: int) -> None:
    place = f"{data.abundance.source}: dataset `{data.name}`"
    n_samples = data.abundance.values.shape[1]
    if n_samples < MIN_SAMPLES:
        raise InputError(
            f"{place} has {n_samples} sample{'s' * (n_samples != 1)}, and a network needs at least "
            f"{MIN_SAMPLES}. Add samples (for a file a sample, name a folder or a glob), or leave "
            "the dataset out."
        )
    if n_samples - terms < MIN_SAMPLES:
        raise InputError(
            f"{place} has {n_samples} samples, of which its covariates use up {terms}, and a "
            f"network needs {MIN_SAMPLES}. Remove a covariate from the samples sheet."
        )


def _of_hosts(abundance: Values, genes: Genes, exons: Exons) -> Values:
    rows = pd.Index(genes.table["key"]).get_indexer(exons.table["host"])
    return np.where(rows[:, None] >= 0, abundance[rows], np.nan)
