"""One dataset's profiles, before they meet those of the other datasets."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.quantify import Values
from cospex.profiles.checks.pairing import check_pairing
from cospex.profiles.covariates import design_matrix, fitted_exactly, fitted_terms, regress_out
from cospex.profiles.exons import (
    beside_panel,
    exons_from_events,
    exons_from_transcripts,
    genes_from_events,
    no_exons,
)
from cospex.profiles.genes import genes_from_table, genes_from_transcripts
from cospex.profiles.presence import MIN_SAMPLES, exon_reasons, gene_reasons
from cospex.profiles.row_blocks import by_blocks
from cospex.profiles.subjects import name_subjects
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import Abundance
from cospex.readers.splicing.events import Inclusion
from cospex.readers.table import first_few
from cospex.stats.rows import row_means

log = logging.getLogger(__name__)

NO_EXPRESSION = "given without expression"
# Pairs of samples take half. Covariates that take much more remove the biology too.
_MAX_USED_SHARE = 2 / 3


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
    quality: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    subjects: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    """`genes` and `exons` list all that was read, each with the `reason` for its absence or "".

    The arrays hold the rows that are present, which like all are sorted by key. `hosts` has each
    such exon's row of `host_abundance`. `quality` has the sheet's `qc_` columns, a row a sample,
    and `design` the covariates' terms.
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
    design: Values
    group: str = ""
    fitted_terms: int = 0
    quality: pd.DataFrame = field(default_factory=pd.DataFrame)
    subjects: tuple[str, ...] = ()


def make_profile(
    data: Measurements,
    settings: Config,
    catalogue: Catalogue | None = None,
    named_exons: pd.DataFrame | None = None,
    with_exons: bool = True,
    synonyms: Synonyms = DATES_ONLY,
    to_score: bool = False,
) -> Profile:
    """`settings` is the config's `profiles` section. A dataset that is only `to_score` may be of
    any size. Covariates then stay in values that are too few to lose them."""
    count = data.abundance.values.shape[1]
    if to_score and 0 < count < MIN_SAMPLES + fitted_terms(data.covariates, count):
        data = replace(data, covariates={})
    else:
        _check_samples(data)
        data = _without_fitted_samples(data)
    source, samples = data.abundance.source, tuple(data.abundance.values.columns)
    design = design_matrix(data.covariates, len(samples))
    measured = len(data.abundance.values) > 0
    if data.inclusion and not measured:
        genes = genes_from_events(data.inclusion, named_exons, catalogue, synonyms)
    elif data.of_transcripts:
        assert catalogue is not None
        genes = genes_from_transcripts(data.abundance, data.scale, catalogue, settings, synonyms)
    else:
        genes = genes_from_table(data.abundance, data.scale, catalogue, settings, synonyms)
    n_measured = len(genes.table) * measured
    if with_exons and data.inclusion and measured:
        genes = beside_panel(genes, data.inclusion, named_exons, catalogue, synonyms)
    exons = no_exons(len(samples))
    if with_exons and data.inclusion:
        exons = exons_from_events(
            data.inclusion, genes, named_exons, catalogue, synonyms, settings, not to_score
        )
    elif with_exons and catalogue and genes.transcripts is not None:
        exons = exons_from_transcripts(catalogue, genes.transcripts, settings)

    expression, inclusion, abundance = genes.expression, exons.inclusion, genes.abundance
    absent_exons = exon_reasons(inclusion, settings)
    if data.inclusion and measured and count >= MIN_SAMPLES:
        hosts = pd.Index(genes.table["key"][:n_measured]).get_indexer(exons.table["host"])
        hosts[absent_exons != ""] = -1
        check_pairing(data.abundance, data.inclusion, inclusion, expression, hosts)
    if data.covariates:
        expression = regress_out(expression, design, MIN_SAMPLES)
        abundance = np.exp2(expression) - (0 if genes.as_given else 1)
        inclusion = np.where((absent_exons == "")[:, None], inclusion, np.nan)
        inclusion = regress_out(inclusion, design, MIN_SAMPLES)
        absent_exons = np.where(absent_exons == "", exon_reasons(inclusion, settings), absent_exons)
    absent_genes = gene_reasons(expression, None if genes.as_given else genes.abundance, settings)
    absent_genes[n_measured:] = NO_EXPRESSION
    levels = by_blocks(row_means, expression)
    gene_table = genes.table.assign(level=levels, reason=absent_genes.astype(str))
    gene_table, gene_rows = _by_key(gene_table)
    exon_table, exon_rows = _by_key(exons.table.assign(reason=absent_exons.astype(str)))
    hosts, host_keys = pd.factorize(exons.table["host"].iloc[exon_rows])
    host_rows = pd.Index(genes.table["key"]).get_indexer(host_keys)
    unused = exons.unused
    if data.inclusion and data.inclusion.format == "rmats":  # each run numbers its events anew
        unused = unused.assign(id=f"{data.name}:" + unused["id"])
    host_abundance = np.where(host_rows[:, None] >= 0, abundance[host_rows], np.nan)
    match_rate = genes.match_rate
    del genes, abundance  # Of a large dataset, these are the greater part of the memory.
    expression = expression[gene_rows]
    inclusion = inclusion[exon_rows]
    formats = [part.format for part in (data.abundance, data.inclusion) if part and part.format]
    return Profile(
        name=data.name,
        source=source,
        format="recount3" if data.abundance.format == "recount3" else "+".join(formats),
        match_rate=match_rate,
        samples=samples,
        genes=gene_table,
        expression=expression,
        exons=exon_table,
        inclusion=inclusion,
        hosts=hosts.astype(np.int32),
        host_abundance=host_abundance,
        unused=unused,
        design=design,
        group=data.group,
        fitted_terms=fitted_terms(data.covariates, len(samples)),
        quality=pd.DataFrame(dict(data.quality), list(samples), dtype=float),
        subjects=name_subjects(
            data.name, samples, data.subjects, expression if measured else inclusion
        ),
    )


def _check_samples(data: Measurements) -> None:
    place = f"{data.abundance.source}: dataset `{data.name}`"
    n_samples = data.abundance.values.shape[1]
    if n_samples < MIN_SAMPLES:
        raise InputError(
            f"{place} has {n_samples} sample{'s' * (n_samples != 1)}, and a network needs at least "
            f"{MIN_SAMPLES}. Add samples (for a file a sample, name a folder or a glob), or leave "
            "the dataset out. `cospex score` tests known programmes in any number of samples, from "
            "a study's exports/signatures.tsv."
        )
    terms = fitted_terms(data.covariates, n_samples)
    too_few = n_samples - terms < MIN_SAMPLES
    if too_few or terms > _MAX_USED_SHARE * n_samples:
        used = {name: fitted_terms({name: own}, n_samples) for name, own in data.covariates.items()}
        most = max(used, key=used.__getitem__)
        raise InputError(
            f"{place} has {n_samples} samples, of which its covariates use up {terms} (`{most}` "
            f"takes {used[most]}), and a network needs {MIN_SAMPLES if too_few else 'a third'} of "
            f"them. Remove `{most}` from the samples sheet, or give it fewer levels."
        )


def _without_fitted_samples(data: Measurements) -> Measurements:
    """Regression would give such a sample every row's mean, as if that had been measured."""
    samples = data.abundance.values.columns
    kept = ~fitted_exactly(design_matrix(data.covariates, len(samples)))
    if kept.all():
        return data
    log.warning(
        "Dataset `%s`: left out, as its covariates (%s) explain them entirely, such as the only "
        "sample of a level: %s.",
        data.name,
        ", ".join(data.covariates),
        first_few(samples[~kept].tolist()),
    )
    inclusion = data.inclusion
    if inclusion:
        reads = None if inclusion.reads is None else inclusion.reads.loc[:, kept]
        inclusion = replace(inclusion, values=inclusion.values.loc[:, kept], reads=reads)
    return replace(
        data,
        abundance=replace(data.abundance, values=data.abundance.values.loc[:, kept]),
        inclusion=inclusion,
        covariates={name: list(compress(own, kept)) for name, own in data.covariates.items()},
    )


def _by_key(table: pd.DataFrame) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """The sorted table, and in that order the rows that are present."""
    table = table.reset_index(drop=True).sort_values("key")
    return table.reset_index(drop=True), table.index[table["reason"] == ""].to_numpy()
