"""One dataset's profiles, before they meet those of the other datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.catalogue import Catalogue
from cospex.profiles.covariates import design_matrix, regress_out
from cospex.profiles.exons import (
    exons_from_events,
    exons_from_transcripts,
    genes_from_events,
    no_exons,
)
from cospex.profiles.genes import genes_from_table, genes_from_transcripts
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

    The arrays hold the rows that are present, which like all are sorted by key. `hosts` has each
    such exon's row of `host_abundance`.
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
    hosts: NDArray[np.int32]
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
    gene_table = genes.table.assign(level=row_means(expression), reason=absent_genes.astype(str))
    gene_table, gene_rows = _by_key(gene_table)
    exon_table, exon_rows = _by_key(exons.table.assign(reason=absent_exons.astype(str)))
    hosts, host_keys = pd.factorize(exons.table["host"].iloc[exon_rows])
    host_rows = pd.Index(genes.table["key"]).get_indexer(host_keys)
    unused = exons.unused
    if data.inclusion and data.inclusion.format == "rmats":  # each run numbers its events anew
        unused = unused.assign(id=f"{data.name}:" + unused["id"])
    return Profile(
        name=data.name,
        source=source,
        format="+".join(p.format for p in (data.abundance, data.inclusion) if p and p.format),
        match_rate=genes.match_rate,
        samples=samples,
        genes=gene_table,
        expression=expression[gene_rows],
        exons=exon_table,
        inclusion=inclusion[exon_rows],
        hosts=hosts.astype(np.int32),
        host_abundance=np.where(host_rows[:, None] >= 0, abundance[host_rows], np.nan),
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


def _by_key(table: pd.DataFrame) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """The sorted table, and in that order the rows that are present."""
    table = table.reset_index(drop=True).sort_values("key")
    return table.reset_index(drop=True), table.index[table["reason"] == ""].to_numpy()
