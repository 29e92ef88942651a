"""What users hold in a notebook, as a frame of features by samples for each dataset."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cospex.errors import InputError
from cospex.readers.containers import anndata_frame
from cospex.readers.sample_spellings import meant_samples, pair_names
from cospex.readers.samples_sheet import as_sheet, is_excluded
from cospex.readers.sheet import Sheet
from cospex.readers.table import column_key, first_few

log = logging.getLogger(__name__)

# A frame of features by samples or an AnnData of samples by features, or one for each dataset.
Tables = Any
_PREFIXES = ("trait_", "adjust_", "covariate_", "factor_", "qc_")
_COLUMNS = ("dataset", "exclude", "subject")
_EVENT_COLUMNS = ("gene", "type")
_LONE = "cohort"


@dataclass(frozen=True)
class Unpacked:
    """`events` may have `gene` and `type`, by id."""

    expression: dict[str, pd.DataFrame] | None
    inclusion: dict[str, pd.DataFrame] | None
    events: pd.DataFrame
    samples: Sheet | None


def unpack(expression: Tables, inclusion: Tables, samples: pd.DataFrame | None) -> Unpacked:
    """An AnnData's `obs` stands for `samples`, unless those are given."""
    observed = samples is None
    if samples is None:
        samples = _observations(expression if expression is not None else inclusion)
    samples = None if samples is None else sample_sheet(samples)
    described = [_event_columns(table) for table in _each(inclusion, "inclusion").values()]
    events = pd.concat([pd.DataFrame(), *described]).rename(index=str).groupby(level=0).first()
    whole = None in _each(expression, "expression") | _each(inclusion, "inclusion")
    if whole and samples is not None and "dataset" in samples:
        samples = _assigned(samples)
    genes = _by_dataset(expression, "expression", samples)
    exons = _by_dataset(inclusion, "inclusion", samples)
    if samples is None:
        return Unpacked(genes, exons, events, None)
    if "dataset" not in samples and "source" not in samples:
        homes = _homes(samples["sample"].dropna().tolist(), genes or exons or {})
        samples = samples.assign(dataset=samples["sample"].map(homes))
    if observed and genes and exons:
        samples = _paired(samples, exons)
    return Unpacked(genes, exons, events, as_sheet(samples))


def sample_sheet(samples: pd.DataFrame) -> pd.DataFrame:
    """With the names as text in the column `sample`, which the index may stand for."""
    samples = samples.rename(columns=lambda name: column_key(str(name)))
    named = samples if "sample" in samples else samples.assign(sample=samples.index)
    keys = named.columns.intersection(["sample", "dataset"])
    text = {key: named[key].astype(object).map(str, na_action="ignore") for key in keys}
    return named.assign(**text).reset_index(drop=True)


def _homes(names: list[str], frames: dict[str, pd.DataFrame]) -> pd.Series:
    """The dataset of each sample that only one has."""
    pairs = [
        (s, name) for name, frame in frames.items() for s in meant_samples(names, frame.columns)
    ]
    placed = pd.DataFrame(pairs, columns=["sample", "dataset"])
    return placed.drop_duplicates("sample", keep=False).set_index("sample")["dataset"]


def _assigned(samples: pd.DataFrame) -> pd.DataFrame:
    """The rows that put a sample of one table of all datasets in a dataset that keeps any."""
    sheet = as_sheet(samples)
    used = {row.get("dataset") for line, row in sheet.rows.items() if not is_excluded(sheet, line)}
    kept = samples["dataset"].isin(used - {None})
    return samples[kept].drop(columns="source", errors="ignore")


def _paired(obs: pd.DataFrame, inclusion: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """An `obs` lists every sample, so it does not ask for those that the inclusion lacks."""
    kept = pd.Series(True, obs.index)
    for name, frame in inclusion.items():
        own = obs["sample"][obs["dataset"] == name]
        kept[own.index] = own.isin(pair_names(frame.columns, own.tolist()).values())
    if lacking := obs["sample"][~kept].tolist():
        log.warning("Left out, as `inclusion` lacks them: %s.", first_few(lacking))
    return obs[kept]


def _each(tables: Tables, role: str) -> dict[str | None, Any]:
    """A lone table of all datasets is under None."""
    if tables is None:
        return {}
    each: dict[Any, Any]
    each = {str(k): t for k, t in tables.items()} if isinstance(tables, Mapping) else {None: tables}
    for table in each.values():
        if not (isinstance(table, pd.DataFrame) or _is_anndata(table)):
            raise InputError(
                f"`{role}` holds a {type(table).__name__}. Give a data frame of features by "
                "samples or an AnnData, or a dict with one for each dataset."
            )
    return each


def _is_anndata(table: Any) -> bool:
    # By its shape, since importing anndata takes a second.
    return not isinstance(table, pd.DataFrame) and hasattr(table, "obs_names")


def _observations(tables: Tables) -> pd.DataFrame | None:
    sheets = []
    for name, table in _each(tables, "expression").items():
        if _is_anndata(table):
            obs = table.obs.rename(columns=lambda column: column_key(str(column)))
            kept = [c for c in obs if c in _COLUMNS or c.startswith(_PREFIXES)]
            sheet = obs[kept].assign(sample=table.obs_names)
            sheets.append(sheet if name is None else sheet.assign(dataset=name))
    whole = pd.concat(sheets) if sheets else None
    # Names alone say nothing, unless they split one table.
    idle = whole is None or (isinstance(tables, Mapping) and len(whole.columns) == 2)
    return None if idle else whole


def _event_columns(table: Any) -> pd.DataFrame:
    labels = table.var if _is_anndata(table) else table
    return labels[labels.columns.intersection(_EVENT_COLUMNS)].astype(object)


def _by_dataset(
    tables: Tables, role: str, samples: pd.DataFrame | None
) -> dict[str, pd.DataFrame] | None:
    frames: dict[Any, pd.DataFrame] = {}
    for name, table in _each(tables, role).items():
        source = f"`{role}`" if name is None else f"{role}[{name!r}]"
        frame = anndata_frame(table, source) if _is_anndata(table) else table
        labels = list(_EVENT_COLUMNS) if role == "inclusion" else []
        frames[name] = frame.drop(columns=labels, errors="ignore").rename(columns=str)
    if None not in frames:
        return None if tables is None else frames
    if samples is None or "dataset" not in samples:
        return {_LONE: frames[None]}
    whole, names = frames[None], samples["sample"].dropna().tolist()
    columns = {name: own[0] for name, own in meant_samples(names, whole.columns).items()}
    if absent := [name for name in names if name not in columns]:
        raise InputError(
            f"`{role}` has no column for the sample `{absent[0]}`. A frame has features in "
            "its rows and samples in its columns."
        )
    labels = whole.select_dtypes(exclude="number").columns.difference(list(columns.values()))
    return {
        str(name): whole[[*labels, *own["sample"].dropna().map(columns).unique()]]
        for name, own in samples.groupby("dataset")
    }
