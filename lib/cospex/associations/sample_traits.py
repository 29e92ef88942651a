"""Lay the samples sheet's traits and covariates over a study's samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.sample_scores import sample_table
from cospex.errors import InputError
from cospex.profiles.covariates import design_matrix
from cospex.profiles.study import Study
from cospex.readers.covariate_columns import read_covariates
from cospex.readers.sample_spellings import pair_names
from cospex.readers.samples_sheet import is_excluded
from cospex.readers.sheet import Sheet
from cospex.readers.table import first_few
from cospex.readers.trait_columns import read_traits, survival_names


@dataclass(frozen=True)
class SampleTraits:
    """`table` is profiles/traits.tsv: a row for every sample, in the study's order. `designs` has
    each dataset's covariates as samples x terms, and `notes` what its user should know."""

    table: pd.DataFrame
    designs: list[NDArray[np.float64]]
    notes: list[str]

    @property
    def values(self) -> pd.DataFrame:
        return self.table.iloc[:, 3:]


def match_traits(study: Study, sheet: Sheet) -> SampleTraits:
    traits, samples = read_traits(sheet), sample_table(study)
    samples["subject"] = samples["sample"]
    for name in traits.columns.intersection(samples.columns):
        raise InputError(f"{sheet.path}: a trait cannot be called `{name}`. Rename `trait_{name}`.")
    # The `qc_` columns are laid on each dataset alone, so only here does a doubtful row show.
    if traits.columns.empty and not any(dataset.quality for dataset in study.datasets):
        return SampleTraits(samples[:0], [], [])
    listed = _listed(sheet)
    lines: list[int] = []
    designs, notes = [], _unpaired_events(sheet, traits.columns)
    for dataset in study.datasets:
        own = listed.get("", {}) | listed.get(dataset.name, {})
        found = {sample: own[name] for name, sample in pair_names(own, dataset.samples).items()}
        placed = [found.get(sample, -1) for sample in dataset.samples]
        for line in sorted(set(found.values()).intersection(lines)):
            raise sheet.problem(
                line,
                f"several datasets have a sample `{sheet.rows[line]['sample']}`. Say which is "
                "meant, in a column `dataset`",
            )
        lines += placed
        designs.append(_design(sheet, placed))
        if 0 < len(found) < len(placed):
            notes.append(
                f"{sheet.path} lists {len(found)} of the {len(placed)} samples of "
                f"`{dataset.name}`. The others stay in the study, without traits. To leave one "
                "out, list it with `yes` under `exclude`."
            )
    used = set(lines)
    strays = [name for own in listed.values() for name, line in own.items() if line not in used]
    if used == {-1} and strays:
        raise InputError(
            f"{sheet.path}: none of its samples, such as `{strays[0]}`, is in its dataset. Use "
            f"the tables' names, such as `{samples['sample'][0]}` of `{samples['dataset'][0]}`."
        )
    if strays:
        notes.append(
            f"{sheet.path} has traits of samples that the study lacks: {first_few(strays)}."
        )
    if traits.columns.empty:
        return SampleTraits(samples[:0], [], notes)
    return SampleTraits(samples.join(traits.reindex(lines).reset_index(drop=True)), designs, notes)


def _unpaired_events(sheet: Sheet, traits: pd.Index) -> list[str]:
    names = [trait.removesuffix("_event") for trait in traits if trait.endswith("_event")]
    return [
        f"{sheet.path} has no `trait_{name}_time`, so `trait_{name}_event` is not survival."
        for name in names
        if name not in survival_names(traits)
    ]


def _listed(sheet: Sheet) -> dict[str, dict[str, int]]:
    """Each sample's line, by the dataset that it names or else under ""."""
    listed: dict[str, dict[str, int]] = {}
    for line, row in sheet.rows.items():
        if "sample" in row and not is_excluded(sheet, line):
            own = listed.setdefault(row.get("dataset") or row.get("source", ""), {})
            if (first := own.setdefault(row["sample"], line)) != line:
                raise sheet.problem(
                    line, f"duplicate sample `{row['sample']}`, as on line {first}. Keep one"
                )
    return listed


def _design(sheet: Sheet, lines: list[int]) -> NDArray[np.float64]:
    """A sample without a line has no traits, and a row of zeros."""
    known = [line for line in lines if line >= 0]
    covariates = {
        column: [values[sheet.rows[line]["sample"]] for line in known]
        for column, values in read_covariates(sheet, known).items()
    }
    terms = design_matrix(covariates, len(known))
    design = np.zeros((len(lines), terms.shape[1]))
    design[np.array(lines) >= 0] = terms
    return design
