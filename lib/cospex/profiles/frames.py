"""A study from data frames, for notebooks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.genes import check_shape
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.pairing import no_abundance, pair_samples
from cospex.profiles.profile import Measurements, make_profile
from cospex.profiles.study import Study
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import Abundance
from cospex.readers.splicing.events import event_type
from cospex.readers.splicing.plain import inclusion_from_frame


def study_from_frames(
    expression: Mapping[str, pd.DataFrame] | None,
    inclusion: Mapping[str, pd.DataFrame] | None,
    hosts: Mapping[str, str] | None,
    config: Config,
    scale: str = "log",
    *,
    groups: Mapping[str, str] | None = None,
    covariates: pd.DataFrame | None = None,
    types: Mapping[str, str] | None = None,
    synonyms: Synonyms = DATES_ONLY,
    keep_twins: bool = False,
) -> Study:
    """Frames of features by samples, under their dataset's name. `hosts` maps exon to gene.

    `config` is complete. With `scale` "linear", expression is normalised, filtered and logged.
    Without `expression`, the study is of splicing only. `groups` are by dataset and `types` by
    exon. `covariates` has `dataset`, `sample`, numbers as `covariate_*` and text as `factor_*`.
    """
    if scale not in ("log", "linear"):
        raise InputError(f"`scale` is `{scale}`. Use `log` or `linear`.")
    expression, layers = expression or {}, config["network"]["layers"]
    if layers == "genes":
        inclusion = None
    exons_only = layers == "exons" or (bool(inclusion) and not expression)
    if exons_only and not (inclusion and set(expression) <= set(inclusion)):
        raise InputError("A splicing-only study needs a frame of `inclusion` for each dataset.")
    names = expression if inclusion is None else inclusion
    if not exons_only and (not expression or set(names) != set(expression)):
        raise InputError("Give `expression`, and `inclusion` if any, a frame for each dataset.")
    named = None
    if hosts is not None and len(hosts):
        genes = {str(exon): str(gene) for exon, gene in hosts.items()}
        named = pd.DataFrame({"gene": genes}).assign(type="", chrom="", start=0, end=0, strand="")
    kinds = {str(exon): event_type(str(kind)) for exon, kind in _filled(types).items()}
    labels, profiles = _filled(groups), []
    for name in names:
        if "," in str(name):
            raise InputError(f"The dataset name `{name}` holds a comma. Rename it.")
        levels = None
        if inclusion is not None:
            source = f"inclusion[{name!r}]"
            levels = inclusion_from_frame(_checked(inclusion[name], source), source)
            levels.events["type"] = [kinds.get(*row) for row in levels.events["type"].items()]
        if levels and name not in expression:
            abundance = no_abundance(levels)
        else:
            source = f"expression[{name!r}]"
            abundance = Abundance(_checked(expression[name], source), source)
        if levels:
            abundance, levels = pair_samples(abundance, levels)
        else:
            check_shape(abundance)
        own = {} if covariates is None else _covariates(covariates, str(name), abundance)
        group = str(labels.get(name, ""))
        data = Measurements(str(name), abundance, False, scale, levels, own, group)
        profiles.append(
            make_profile(data, config["profiles"], named_exons=named, synonyms=synonyms)
        )
    return build_index(
        profiles, keep_twins=keep_twins, synonyms=synonyms, **index_settings(config, exons_only)
    ).study


def _filled(labels: Mapping[str, str] | None) -> dict[str, str]:
    given = {} if labels is None else labels
    return {key: label for key, label in given.items() if pd.notna(label) and label != ""}


def _covariates(table: pd.DataFrame, name: str, abundance: Abundance) -> dict[str, list]:
    """A column that is empty for all of a dataset's samples does not apply to it."""
    rows = table[table["dataset"].astype(str) == name]
    rows = rows.set_axis(rows["sample"].astype(str))
    if rows.index.has_duplicates:
        twice = rows.index[rows.index.duplicated()][0]
        raise InputError(f"The samples list `{twice}` of `{name}` twice. Keep one row.")
    found = {}
    for column in sorted(c for c in rows if str(c).startswith(("covariate_", "factor_"))):
        cells = rows[column].reindex(abundance.values.columns)
        empty = cells.isna() | (cells.astype(str).str.strip() == "")
        if empty.all():
            continue
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        numeric = column.startswith("covariate_") and numbers.notna().any()
        if (bad := empty | (numeric & ~np.isfinite(numbers))).any():
            raise InputError(
                f"`{column}` is {'no number' if numeric else 'empty'} for the sample "
                f"`{bad.idxmax()}` of `{name}`. Fill it in, or leave the sample out."
            )
        found[column] = (numbers if numeric else cells.astype(str).str.casefold()).tolist()
    return found


def _checked(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    try:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} holds text ({error}). Move the ids to the index.") from error
    if not values.size or np.isinf(values).any():
        raise InputError(f"{source} is empty or has infinite values. Give numbers or NaN.")
    frame = pd.DataFrame(values, frame.index.map(str), frame.columns.map(str))
    for axis in frame.axes:
        if axis.has_duplicates:
            raise InputError(f"{source}: duplicate id `{axis[axis.duplicated()][0]}`. Keep one.")
    return frame
