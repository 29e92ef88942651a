"""Join the datasets' profiles on one index of genes, exons and hosts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.consequences import event_effects
from cospex.events.event_ids import PLACE_COLUMNS, event_ids
from cospex.events.isoforms import gather_isoforms
from cospex.events.mirrors import find_twins
from cospex.events.plain_words import with_rival_numbers
from cospex.kinds import FAMILIES
from cospex.profiles.checks.compatibility import check_agreement
from cospex.profiles.checks.groups import join_groups
from cospex.profiles.checks.limits import check_count
from cospex.profiles.checks.shared_samples import shared_samples
from cospex.profiles.dropped import dropped_table
from cospex.profiles.profile import NO_EXPRESSION, Profile
from cospex.profiles.stored_rows import Rows
from cospex.profiles.study import DETAILS, EXON_COLUMNS, GENE_COLUMNS, Dataset, Nodes, Study
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.chromosomes import one_style
from cospex.readers.ids import unversioned
from cospex.readers.splicing.events import EVENT_TYPES


@dataclass(frozen=True)
class Index:
    """The study, and readable tables of its nodes, its datasets, and all that is not a node."""

    study: Study
    genes: pd.DataFrame
    exons: pd.DataFrame
    datasets: pd.DataFrame
    dropped: pd.DataFrame
    shared_samples: pd.DataFrame


def build_index(
    profiles: Sequence[Profile],
    min_presence: int,
    hosts_only: bool,
    catalogue: Catalogue | None = None,
    types: Collection[str] = EVENT_TYPES,
    to_score: bool = False,
    exons_only: bool = False,
    synonyms: Synonyms = DATES_ONLY,
) -> Index:
    """`hosts_only` leaves coupled families just the genes that host a kept exon. The readable
    tables are about their nodes, and the study has all expressed genes.

    `types` are those that the profiles were made with. Datasets that are only `to_score` keep
    every event: a signature may hold the other twin, or one whose host is silent here.
    """
    profiles = sorted(profiles, key=lambda profile: profile.name)
    check_agreement(profiles)
    expressed = [p for p in profiles if len(p.expression)] or profiles
    genes = _all_genes(profiles, _needed(expressed, min_presence), catalogue)
    # Where a dataset has no expression, nothing says that a host is silent.
    unmeasured = [p.genes["key"][p.genes["reason"] == NO_EXPRESSION] for p in profiles]
    genes = _with_hosts(genes, profiles) if to_score else genes
    unjudged = to_score | genes.index.isin(pd.concat(unmeasured).unique())
    excused = unjudged & (genes["reason"] != "")
    genes.loc[excused, ["reason", "cause"]] = ""
    spliced = [p for p in profiles if len(p.exons)]
    exons = _all_exons(profiles, _needed(spliced, min_presence), genes)
    coupled = not exons.empty
    _require_nodes(genes, "gene", profiles)
    if coupled:
        _require_nodes(exons, "exon", profiles)
    if coupled and not to_score:
        present = ((p.exons["key"][p.exons["reason"] == ""], p.inclusion) for p in profiles)
        twins = find_twins(present, exons[exons["reason"] == ""])
        exons.loc[twins.index, "reason"] = "its levels equal or mirror those of " + twins
        exons.loc[twins.index, "cause"] = "its levels equal or mirror those of another event"
        exons["exon_number"] = with_rival_numbers(exons, twins)
    kept_exons = exons[exons["reason"] == ""].sort_values("id")
    chroms = catalogue.genes["chrom"] if catalogue else kept_exons["chrom"]
    styled = one_style(kept_exons["chrom"].unique(), chroms[chroms != ""].tolist())
    kept_exons["chrom"] = kept_exons["chrom"].map(styled).astype(str)
    idle = (genes["reason"] == "") & ~genes.index.isin(kept_exons["host"])
    genes.loc[idle & excused, ["reason", "cause"]] = "hosts no exon of the networks"
    kept_genes = genes[genes["reason"] == ""].sort_values("id")
    kept_genes["band"] = synonyms.bands(kept_genes["id"], kept_genes["symbol"])
    if coupled and hosts_only:
        idle &= ~excused
        genes.loc[idle, ["reason", "cause"]] = "hosts no exon of the networks (see network.genes)"
    for layer, table in (("genes", kept_genes), ("exons", kept_exons)):
        _check_ids(table, profiles)
        check_count(layer, len(table), profiles[0].source)
    host_ids = kept_genes["id"][kept_genes.index.isin(kept_exons["host"])]
    isoforms = gather_isoforms(catalogue, host_ids) if catalogue else None
    effects = event_effects(kept_exons.assign(host=kept_exons["host"].map(host_ids)), isoforms)
    given = kept_exons["exon_number"]
    effects["exon_number"] = given.mask(given == "", effects["exon_number"])
    numbered = kept_exons.assign(host=kept_genes.index.get_indexer(kept_exons["host"]), **effects)
    nodes = Nodes(
        kept_genes[list(GENE_COLUMNS)].reset_index(drop=True),
        numbered[[*EXON_COLUMNS, *DETAILS]].reset_index(drop=True),
        hosts_only,
        exons_only,
        isoforms,
    )
    datasets = tuple(_dataset(p, kept_genes.index, kept_exons.index) for p in profiles)
    shared = shared_samples(datasets)
    datasets = join_groups(datasets, shared)
    in_part, part = nodes.genes_of(FAMILIES) >= 0, nodes.part(FAMILIES)
    return Index(
        Study(nodes, datasets),
        genes=part.genes.assign(tss=_known(part.genes["tss"]), length=_known(part.genes["length"])),
        exons=kept_exons.assign(
            host=kept_genes["id"].to_numpy()[numbered["host"]],
            start=_known(kept_exons["start"]),
            end=_known(kept_exons["end"]),
        )[["id", "host", "symbol", "chrom", "start", "end", "strand", "presence", "event", "type"]],
        datasets=dataset_table(profiles).assign(
            genes=[in_part[dataset.genes].sum() for dataset in datasets],
            exons=[len(dataset.exons) for dataset in datasets],
            group=[dataset.group for dataset in datasets],
        ),
        shared_samples=shared,
        dropped=dropped_table(profiles, genes, exons, catalogue, types),
    )


def dataset_table(profiles: Sequence[Profile]) -> pd.DataFrame:
    return pd.DataFrame(
        [(p.name, len(p.samples), p.format, p.match_rate) for p in profiles],
        columns=["dataset", "samples", "format", "match_rate"],
    )


def _known(positions: pd.Series) -> pd.Series:
    return positions.astype("Int64").mask(positions == 0)


def index_settings(config: Config, exons_only: bool = False) -> Config:
    """The arguments of `build_index` that come from a complete config."""
    return {
        "min_presence": config["profiles"]["min_presence"],
        "hosts_only": config["network"]["genes"] == "hosts",
        "exons_only": exons_only,
        "types": config["profiles"]["events"],
    }


def _needed(profiles: Sequence[Profile], min_presence: int) -> int:
    """A lone cohort keeps its nodes, also beside its own normal tissue."""
    lone = len({profile.group or f"\t{profile.name}" for profile in profiles}) < 2
    return 1 if lone else min(min_presence, len(profiles))


def _with_hosts(genes: pd.DataFrame, profiles: Sequence[Profile]) -> pd.DataFrame:
    """With those that no dataset has a row for."""
    hosts = pd.Index(pd.concat(profile.exons["host"] for profile in profiles))
    names = hosts.difference(genes.index)
    blank = {name: 0 if is_numeric_dtype(column) else "" for name, column in genes.items()}
    added = pd.DataFrame(blank | {"id": names, "reason": NO_EXPRESSION}, names)
    return pd.concat([genes, added.astype(genes.dtypes)])


def _tally(tables: Sequence[pd.DataFrame], first: list[str], needed: int) -> pd.DataFrame:
    """By key: the `first` columns where first filled, presence, and any reason to drop it."""
    keys = pd.Index(sorted(set().union(*(table["key"].tolist() for table in tables))), dtype=str)
    reasons = pd.Index(sorted({"", *(r for table in tables for r in table["reason"].unique())}))
    counts = np.zeros((len(keys), len(reasons)), dtype=int)
    columns = {name: np.full(len(keys), "", dtype=object) for name in first}
    for table in tables:
        rows = keys.get_indexer(table["key"])
        counts[rows, reasons.get_indexer(table["reason"])] += 1
        for name in columns.keys() & set(table):
            unset = columns[name][rows] == ""
            columns[name][rows[unset]] = table[name].to_numpy()[unset]
    texts, gists = {}, {}
    for tally in set(map(tuple, counts[counts[:, 0] < needed].tolist())):
        causes = [f"{reason} in {n}" for reason, n in zip(reasons[1:], tally[1:], strict=True) if n]
        causes += [f"not listed in {len(tables) - sum(tally)}"] * (sum(tally) < len(tables))
        most = max(tally[1:], default=0)
        gists[tally] = reasons[tally.index(most, 1)] if most else "listed in too few datasets"
        texts[tally] = (
            f"present in {tally[0]} of {len(tables)} datasets and needed in {needed}: "
            + "; ".join(causes)
        )
    reason = [texts.get(tuple(tally), "") for tally in counts.tolist()]
    cause = [gists.get(tuple(tally), "") for tally in counts.tolist()]
    table = pd.DataFrame({**columns, "reason": reason, "cause": cause}, index=keys)
    places = {name: int if name in PLACE_COLUMNS else str for name in table}
    return table.astype(places).assign(presence=counts[:, 0])


def _all_genes(
    profiles: Sequence[Profile], needed: int, catalogue: Catalogue | None
) -> pd.DataFrame:
    genes = _tally([profile.genes for profile in profiles], ["id", "symbol"], needed)
    genes["id"] = _common_ids(genes, profiles, catalogue)
    level = np.zeros(len(genes))
    for profile in profiles:
        rows = genes.index.get_indexer(profile.genes["key"])
        level[rows] += profile.genes["level"].where(profile.genes["reason"] == "", 0).to_numpy()
    genes["level"] = level / np.maximum(genes["presence"], 1)
    if catalogue is None:
        return genes.assign(chrom="", tss=0, strand="", length=0)
    places, transcripts = catalogue.genes.set_index("id"), catalogue.transcripts
    longest = transcripts["length"].groupby(places.index[transcripts["gene"]].to_numpy()).max()
    return genes.assign(
        chrom=places["chrom"].reindex(genes.index, fill_value=""),
        tss=places["tss"].reindex(genes.index, fill_value=0),
        strand=places["strand"].reindex(genes.index, fill_value=""),
        length=longest.reindex(genes.index, fill_value=0),
    )


def _common_ids(
    genes: pd.DataFrame, profiles: Sequence[Profile], catalogue: Catalogue | None
) -> pd.Series:
    """The datasets' spelling; where they differ, the id without its version, or else the key."""
    spelling = genes["id"].to_numpy()
    disputed, beyond_version = np.zeros((2, len(genes)), dtype=bool)
    for profile in profiles:
        rows, ids = genes.index.get_indexer(profile.genes["key"]), profile.genes["id"].to_numpy()
        differ = spelling[rows] != ids
        disputed[rows] |= differ
        for row, name in zip(rows[differ], ids[differ], strict=True):
            beyond_version[row] |= unversioned(name) != unversioned(spelling[row])
    annotated = genes.index.isin(catalogue.genes["id"] if catalogue else [])
    keys = genes.index.to_series()
    common = genes["id"].mask(disputed, genes["id"].map(unversioned))
    common = common.mask(beyond_version | (disputed & annotated), keys)
    # An old symbol may be a gene's only name in one dataset, and a row of its own in another.
    return common.mask(common.duplicated(keep=False), keys)


def _all_exons(profiles: Sequence[Profile], needed: int, genes: pd.DataFrame) -> pd.DataFrame:
    described = ["name", "host", "type", "chrom", "strand", *PLACE_COLUMNS, "event", "exon_number"]
    exons = _tally([profile.exons for profile in profiles], described, needed)
    hosts = genes.reindex(exons["host"]).set_axis(exons.index)
    exons["symbol"] = hosts["symbol"].fillna("")
    spelled = exons.assign(host=hosts["id"].fillna(exons["host"]))
    exons["id"] = (
        exons["name"].mask(exons["name"] == "", np.array(event_ids(spelled), object)).astype(str)
    )
    orphan = (exons["reason"] == "") & (hosts["reason"] != "")
    exons.loc[orphan, "reason"] = "its host is " + hosts["reason"][orphan].fillna("not measured")
    exons.loc[orphan, "cause"] = "its host is " + hosts["cause"][orphan].fillna("not measured")
    return exons


def _require_nodes(table: pd.DataFrame, layer: str, profiles: Sequence[Profile]) -> None:
    if (table["reason"] != "").all():
        raise InputError(
            f"{profiles[0].source}: no {layer} is left for the networks. The commonest reason is "
            f"`{table['reason'].mode().iloc[0]}`. Check the tables, or lower the thresholds under "
            "`profiles` in the config."
        )


def _check_ids(table: pd.DataFrame, profiles: Sequence[Profile]) -> None:
    for bad, problem in (
        (
            table["id"].str.contains(",", regex=False),
            "holds a comma, which parts ids in the results",
        ),
        (table["id"].duplicated(), "stands for different features in different datasets"),
    ):
        if bad.any():
            key = bad.idxmax()
            holder = next(p for p in profiles if key in {*p.genes["key"], *p.exons["key"]})
            raise InputError(
                f"dataset `{holder.name}` ({holder.source}): the id `{table.at[key, 'id']}` "
                f"{problem}. Rename it."
            )


def _dataset(profile: Profile, genes: pd.Index, exons: pd.Index) -> Dataset:
    def arrange(table: pd.DataFrame, keys: pd.Index) -> tuple[NDArray[np.int32], ...]:
        numbers = keys.get_indexer(table["key"][table["reason"] == ""])
        rows = np.argsort(numbers)[(numbers < 0).sum() :]
        return numbers[rows].astype(np.int32), rows.astype(np.int32)

    gene_numbers, gene_rows = arrange(profile.genes, genes)
    exon_numbers, exon_rows = arrange(profile.exons, exons)
    return Dataset(
        profile.name,
        profile.samples,
        gene_numbers,
        Rows(profile.expression, gene_rows),
        exon_numbers,
        Rows(profile.inclusion, exon_rows, profile.hosts),
        Rows(profile.host_abundance, profile.hosts[exon_rows]),
        profile.group,
        profile.fitted_terms,
        {name: column.to_numpy() for name, column in profile.quality.items()},
        profile.subjects,
        profile.design if profile.fitted_terms else None,
    )
