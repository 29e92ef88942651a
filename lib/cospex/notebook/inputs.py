"""What users hold in a notebook, as a frame of features by samples for each dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cospex.errors import InputError
from cospex.readers.samples_sheet import as_sheet, is_excluded

# A frame of features by samples or an AnnData of samples by features, or one for each dataset.
Tables = Any
_PREFIXES = ("trait_", "covariate_", "factor_")
_EVENT_COLUMNS = ("gene", "type")


@dataclass(frozen=True)
class Unpacked:
    """`samples` is like the samples sheet. `events` may have `gene` and `type`, by id."""

    expression: dict[str, pd.DataFrame] | None
    inclusion: dict[str, pd.DataFrame] | None
    events: pd.DataFrame
    samples: pd.DataFrame | None


def unpack(expression: Tables, inclusion: Tables, samples: pd.DataFrame | None) -> Unpacked:
    """An AnnData's `obs` stands for `samples`, unless those are given."""
    if samples is None:
        samples = _observations(expression if expression is not None else inclusion)
    samples = None if samples is None else sample_sheet(samples)
    described = [_event_columns(table) for table in _each(inclusion, "inclusion").values()]
    events = pd.concat([pd.DataFrame(), *described]).rename(index=str)
    genes = _by_dataset(expression, "expression", samples)
    exons = _by_dataset(inclusion, "inclusion", samples)
    if samples is not None:
        if "dataset" not in samples:
            samples = samples.merge(_datasets_of_samples(genes or exons or {}, samples), "left")
        for frames in filter(None, (genes, exons)):
            for dataset, sample in _excluded(samples):
                if dataset in frames:
                    frames[dataset] = frames[dataset].drop(columns=sample, errors="ignore")
    return Unpacked(genes, exons, events.groupby(level=0).first(), samples)


def sample_sheet(samples: pd.DataFrame) -> pd.DataFrame:
    """With the names as text in the column `sample`, which the index may stand for."""
    named = samples if "sample" in samples else samples.assign(sample=samples.index)
    keys = named.columns.intersection(["sample", "dataset"])
    text = {key: named[key].astype(object).map(str, na_action="ignore") for key in keys}
    return named.assign(**text).reset_index(drop=True)


def _datasets_of_samples(frames: dict[str, pd.DataFrame], samples: pd.DataFrame) -> pd.DataFrame:
    pairs = [(name, sample) for name, frame in frames.items() for sample in frame.columns]
    placed = pd.DataFrame(pairs, columns=["dataset", "sample"])
    placed = placed[placed["sample"].isin(samples["sample"])]
    if placed.empty or placed["sample"].duplicated().any():
        raise InputError(
            "The names in `samples` are not those of one dataset each. Give it the columns "
            "`dataset` and `sample`, with the tables' names."
        )
    return placed


def _excluded(samples: pd.DataFrame) -> list[tuple[str, str]]:
    sheet = as_sheet(samples)
    rows = (row for line, row in sheet.rows.items() if is_excluded(sheet, line))
    return [(row.get("dataset", ""), row.get("sample", "")) for row in rows]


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
            kept = [
                c for c in table.obs if c in ("dataset", "exclude") or str(c).startswith(_PREFIXES)
            ]
            sheet = table.obs[kept].assign(sample=table.obs_names)
            sheets.append(sheet if name is None else sheet.assign(dataset=name))
    return pd.concat(sheets) if sheets else None


def _event_columns(table: Any) -> pd.DataFrame:
    labels = table.var if _is_anndata(table) else table
    return labels[labels.columns.intersection(_EVENT_COLUMNS)].astype(object)


def _by_dataset(
    tables: Tables, role: str, samples: pd.DataFrame | None
) -> dict[str, pd.DataFrame] | None:
    frames: dict[Any, pd.DataFrame] = {}
    for name, table in _each(tables, role).items():
        frame = table.to_df().T if _is_anndata(table) else table
        labels = list(_EVENT_COLUMNS) if role == "inclusion" else []
        frames[name] = frame.drop(columns=labels, errors="ignore").rename(columns=str)
    if None not in frames:
        return None if tables is None else frames
    if samples is None or "dataset" not in samples:
        raise InputError(
            f"`{role}` is one table, and cospex compares datasets. Give a dict with a table for "
            "each, or name each sample's in the column `dataset` of `samples` or of `obs`."
        )
    whole, listed = frames[None], samples.dropna(subset="dataset")
    if len(absent := listed["sample"][~listed["sample"].isin(whole.columns)]):
        raise InputError(
            f"`{role}` has no column for the sample `{absent.iloc[0]}`. A frame has features in "
            "its rows and samples in its columns."
        )
    return {str(name): whole[own["sample"]] for name, own in listed.groupby("dataset")}
