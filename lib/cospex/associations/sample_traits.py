"""Lay the samples sheet's traits and covariates over a study's samples."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.sample_scores import sample_table
from cospex.associations.tables import COLUMNS, no_rows
from cospex.associations.trait_attributes import attribute_traits
from cospex.errors import InputError
from cospex.profiles.covariates import design_matrix
from cospex.profiles.normal_tissue import SUFFIX
from cospex.profiles.study import Study
from cospex.profiles.subjects import subject_numbers
from cospex.readers.covariate_columns import read_covariates
from cospex.readers.recount3.layout import Recount3Study
from cospex.readers.sample_spellings import meant_samples, tissue_of
from cospex.readers.samples_sheet import is_excluded
from cospex.readers.sheet import Sheet
from cospex.readers.table import first_few
from cospex.readers.trait_columns import (
    ADJUST,
    read_adjustments,
    read_subjects,
    read_traits,
    reading_notes,
    survival_names,
)


@dataclass(frozen=True)
class SampleTraits:
    """`table` is profiles/traits.tsv: a row for every sample, in the study's order. `subjects`
    numbers those samples' over all datasets, and `adjustments` has their `adjust_` columns.
    `designs` has each dataset's covariates as samples x terms, and `notes` what its user should
    know. `from_attributes` names the columns that the sheet did not ask for."""

    table: pd.DataFrame
    subjects: NDArray[np.intp]
    adjustments: pd.DataFrame
    designs: list[NDArray[np.float64]]
    notes: list[str]
    from_attributes: tuple[str, ...] = ()

    @property
    def values(self) -> pd.DataFrame:
        return self.table.iloc[:, len(COLUMNS["sample_traits"]) :]


def match_traits(
    study: Study, sheet: Sheet | None, recount3: Mapping[str, Recount3Study] | None = None
) -> SampleTraits:
    """A `subject` of the sheet stands for the study's, and a trait of the sheet for its datasets'
    attribute of that name. `recount3` has the studies by dataset."""
    sheet, attributes = sheet or Sheet("", [], {}, {}), attribute_traits(study, recount3 or {})
    traits, adjustments, samples = read_traits(sheet), read_adjustments(sheet), sample_table(study)
    for name in traits.columns.intersection(COLUMNS["sample_traits"]):
        raise InputError(f"{sheet.path}: a trait cannot be called `{name}`. Rename `trait_{name}`.")
    stated, notes = read_subjects(sheet), reading_notes(sheet, traits, adjustments)
    if traits.columns.empty and attributes.columns.empty:
        # Subjects and `qc_` columns are laid on each dataset alone, so only here does a doubt show.
        if stated or any(dataset.quality for dataset in study.datasets):
            _placed(study, sheet, notes)
        return SampleTraits(no_rows("sample_traits"), np.zeros(0, np.intp), traits[:0], [], notes)
    placed = _placed(study, sheet, notes)
    lines = [line for own in placed for line in own]
    known = [subject for dataset in study.datasets for subject in dataset.subject_names]
    names = [stated.get(line, subject) for line, subject in zip(lines, known, strict=True)]
    samples["subject"] = [name or own for name, own in zip(names, samples["sample"], strict=True)]
    subjects = subject_numbers(names)
    traits, adjustments = (t.reindex(lines).reset_index(drop=True) for t in (traits, adjustments))
    added = _beside(traits, attributes, samples["dataset"])
    traits = traits.join(added)
    notes += _keep_longest_follow_up(traits, samples["dataset"], subjects)
    notes += _unadjusted(traits, adjustments, samples["dataset"])
    designs = [_design(sheet, own) for own in placed]
    return SampleTraits(samples.join(traits), subjects, adjustments, designs, notes, tuple(added))


def _beside(traits: pd.DataFrame, attributes: pd.DataFrame, datasets: pd.Series) -> pd.DataFrame:
    """An attribute gives way to the sheet's trait of its name in the datasets that have that. In
    the others it is renamed, since its units and levels may differ."""
    kept = {}
    for name in attributes:
        # Half of a survival would pair up with the other's half.
        stem = _without_end(name)
        rivals = [trait for trait in traits if _without_end(trait) == stem]
        stated = traits[rivals].notna().any(axis=1).groupby(datasets).transform("any")
        if (own := attributes[name].mask(stated)).notna().any():
            kept[f"{stem}_recount3{name.removeprefix(stem)}" if rivals else name] = own
    return pd.DataFrame(kept, traits.index).drop(columns=traits.columns, errors="ignore")


def _without_end(name: str) -> str:
    return name.removesuffix("_time").removesuffix("_event")


def _placed(study: Study, sheet: Sheet, notes: list[str]) -> list[list[int]]:
    """Each dataset's samples' lines, or -1. What the user should know is added to the notes."""
    listed, placed, used = _listed(sheet), [], set[int]()
    for dataset in study.datasets:
        parted = all(tissue_of(sample) == "normal" for sample in dataset.samples)
        homes = "", dataset.name.removesuffix(SUFFIX * parted), dataset.name
        own = {name: line for home in homes for name, line in listed.get(home, {}).items()}
        meant = meant_samples(own, dataset.samples)
        found = {samples[0]: own[name] for name, samples in meant.items()}
        for line in sorted(used.intersection(found.values())):
            raise sheet.problem(
                line,
                f"several datasets have a sample `{sheet.rows[line]['sample']}`. Say which is "
                "meant, in a column `dataset`",
            )
        used.update(found.values())
        placed.append([found.get(sample, -1) for sample in dataset.samples])
        if 0 < len(found) < len(dataset.samples):
            notes.append(
                f"{sheet.path} lists {len(found)} of the {len(dataset.samples)} samples of "
                f"`{dataset.name}`. The others stay in the study, without traits. To leave one "
                "out, list it with `yes` under `exclude`."
            )
        if firsts := [samples[0] for samples in meant.values() if len(samples) > 1]:
            notes.append(
                f"{sheet.path} names patients with several tumours in `{dataset.name}`. The traits "
                f"go to the primary, or else the first: {first_few(firsts)}."
            )
    strays = [name for own in listed.values() for name, line in own.items() if line not in used]
    if strays and not used:
        raise InputError(
            f"{sheet.path}: none of its samples, such as `{strays[0]}`, is in its dataset. Use the "
            f"tables' names, such as `{study.datasets[0].samples[0]}` of `{study.names[0]}`."
        )
    if strays:
        notes.append(
            f"{sheet.path} has traits of samples that the study lacks: {first_few(strays)}."
        )
    return placed


def _keep_longest_follow_up(
    traits: pd.DataFrame, datasets: pd.Series, subjects: NDArray
) -> Iterator[str]:
    """A subject has one survival in a dataset. Its samples with another lose theirs."""
    for name in survival_names(traits.columns):
        columns = [f"{name}_time", f"{name}_event"]
        known = traits[columns].dropna().sort_values(columns)
        longest = known.groupby([datasets[known.index], subjects[known.index]]).transform("last")
        if len(others := known.index[(known != longest).any(axis=1)]):
            traits.loc[others, columns] = np.nan
            yield (
                f"The samples of {len(set(subjects[others]))} subject(s) differ in the survival "
                f"`{name}`. Only those with the longest time are used."
            )


def _unadjusted(
    traits: pd.DataFrame, adjustments: pd.DataFrame, datasets: pd.Series
) -> Iterator[str]:
    described = traits.notna().any(axis=1)
    for name, column in adjustments[described].items():
        filled = column.notna().groupby(datasets).transform("any")
        if empty := datasets[described][~filled].unique().tolist():
            yield f"`{ADJUST}{name}` is empty, and so not held fixed, in: {first_few(empty)}."
        if gaps := (column.isna() & filled).sum():
            yield f"`{ADJUST}{name}` is missing for {gaps} sample(s), which its tests leave out."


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
    """A sample without a line has the intercept alone."""
    known = [line for line in lines if line >= 0]
    covariates = {
        column: [values[sheet.rows[line]["sample"]] for line in known]
        for column, values in read_covariates(sheet, known).items()
    }
    terms = design_matrix(covariates, len(known))
    design = np.zeros((len(lines), terms.shape[1]))
    design[:, 0] = 1
    design[np.array(lines) >= 0] = terms
    return design
