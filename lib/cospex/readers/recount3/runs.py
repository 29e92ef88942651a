"""A study's metadata: its runs and samples, which are left out, and what is known of each."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from cospex.errors import InputError
from cospex.readers.recount3.layout import Recount3Study, origin_of
from cospex.readers.references.source import column_keys, named_cells
from cospex.readers.trait_columns import SUBJECT_NAMES, is_known

_SAMPLE = {"sra": "sample_acc", "gtex": "sampid", "tcga": "tcga_barcode"}
_READS = "star.all_mapped_reads"
_SHARES = {
    "qc_unique_percent": "star.uniquely_mapped_reads_%",
    "qc_intronic_percent": "intron_sum_%",
    "qc_mitochondrial_percent": "aligned_reads%.chrm",
}
_GTEX_MEASURES = {"qc_rin": "smrin", "qc_ischemic_minutes": "smtsisch"}
# What the archives add to each sample.
_BOOKKEEPING = re.compile(r"(ena|insdc)_.*|.*accession|(biosample|bioproject|external)(_id)?")
# With fewer names, `donor` or `patient` may hold such groups as healthy and ill.
_LEAST_SUBJECTS = 4


@dataclass(frozen=True)
class Runs:
    """`table` has rail_id, run, sample, reads, and why a run is `left_out`, or "". The others have
    a row for each sample that has one: `attributes` as text, and `quality` as numbers."""

    table: pd.DataFrame
    attributes: pd.DataFrame
    quality: pd.DataFrame
    subjects: dict[str, str]

    @property
    def kept(self) -> pd.DataFrame:
        return self.table[self.table["left_out"] == ""]

    def __str__(self) -> str:
        causes = self.table["left_out"].value_counts().drop("", errors="ignore").sort_index()
        left_out = ", ".join(f"{count:,} {cause}" for cause, count in causes.items())
        count, total = self.kept["sample"].nunique(), len(self.table)
        return f"{count:,} sample{'s' * (count != 1)} from {total:,} run{'s' * (total != 1)}" + (
            f" (runs left out: {left_out})" if left_out else ""
        )


def read_runs(study: Recount3Study) -> Runs:
    files, origin = study["files"], origin_of(study["accession"])
    described = _by_run(files["runs"], ["rail_id", _SAMPLE[origin]])
    runs = described.index.to_series()
    samples = described[_SAMPLE[origin]].where(described[_SAMPLE[origin]].map(is_known), runs)
    measured = _by_run(files.get("quality"), []).reindex(runs, columns=[_READS, *_SHARES.values()])
    reads = _numbers(measured[_READS])
    left_out = pd.Series("", runs.index, dtype=str)
    if "predictions" in files and not study["keep_single_cell"]:
        left_out[_is_single_cell(files["predictions"], runs)] = "single-cell"
    left_out[_column(described, "smafrze") == "EXCLUDE"] = "excluded by GTEx"
    # A library that was spread over many lanes is as deep as their sum.
    depth = reads[left_out == ""].groupby(samples).sum(min_count=1)
    left_out[(left_out == "") & (samples.map(depth) < study["min_reads"])] = "shallow"
    table = pd.DataFrame(
        {"rail_id": described["rail_id"], "run": runs, "sample": samples, "reads": reads}
    ).assign(left_out=left_out)

    kept = left_out == ""
    shares = {name: measured[column] for name, column in _SHARES.items()}
    shares |= {name: _column(described, column) for name, column in _GTEX_MEASURES.items()}
    quality = pd.DataFrame(
        {name: _mean(_numbers(own)[kept], reads[kept], samples) for name, own in shares.items()}
    ).assign(qc_mapped_reads=depth)
    attributes = _ATTRIBUTES[origin](described).groupby(samples).first()
    subjects = _take_subjects(attributes, study["accession"])
    return Runs(
        table.sort_values("sample", kind="stable", ignore_index=True),
        attributes,
        quality.dropna(axis=1, how="all"),
        subjects,
    )


def _by_run(path: str | None, needed: Collection[str]) -> pd.DataFrame:
    """Submitters' text need not be UTF-8, and users cannot mend it."""
    if not path:
        return pd.DataFrame()
    columns = list(dict.fromkeys(["external_id", *needed, *column_keys(path, "replace")]))
    table = pd.DataFrame(named_cells(path, columns, "replace"), columns=columns, dtype=object)
    if needed and table.empty:
        raise InputError(f"{path} lists no runs. Leave the study out.")
    return table.drop_duplicates("external_id").set_index("external_id").sort_index()


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    """Missing where a cell, or the whole column, says nothing."""
    cells = table.reindex(columns=[name])[name].astype(object).fillna("")
    return cells.where(cells.map(is_known).astype(bool))


def _numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells, errors="coerce").astype(float)


def _mean(values: pd.Series, reads: pd.Series, samples: pd.Series) -> pd.Series:
    """Over each sample's runs, by their reads."""
    weights = reads.fillna(1).where(values.notna())
    return (values * weights).groupby(samples).sum(min_count=1) / weights.groupby(samples).sum()


def _is_single_cell(path: str, runs: pd.Series) -> pd.Series:
    """A curated label settles it. Without one, either of the two predictions is enough."""
    table = _by_run(path, []).reindex(runs)
    curated, *predicted = (
        _column(table, f"{method}.type") for method in ("curated", "pred", "pattern.predict")
    )
    either = (predicted[0] == "scrna-seq") | (predicted[1] == "scrna-seq")
    return (curated == "scrna-seq") | (curated.isna() & either)


def _sra_attributes(described: pd.DataFrame) -> pd.DataFrame:
    """Submitters' own, written as `name;;value|name;;value`."""
    rows = []
    for cell in _column(described, "sample_attributes").fillna(""):
        pairs = (item.partition(";;")[::2] for item in cell.split("|"))
        named = {re.sub(r"[\W_]+", "_", name.lower()).strip("_"): text for name, text in pairs}
        rows.append(
            {
                name: " ".join(text.split())
                for name, text in named.items()
                if name and is_known(text.strip()) and not _BOOKKEEPING.fullmatch(name)
            }
        )
    return pd.DataFrame(rows, described.index, dtype=object)


def _gtex_attributes(described: pd.DataFrame) -> pd.DataFrame:
    decade = _numbers(_column(described, "age").fillna("").str[:2])
    return pd.DataFrame(
        {
            "subject": _column(described, "subjid"),
            "tissue": _column(described, "smtsd"),
            "sex": _numbers(_column(described, "sex")).map({1: "male", 2: "female"}),
            "age": _as_text(decade + 5),
            "hardy_scale": _column(described, "dthhrdy"),
        }
    )


def _tcga_attributes(described: pd.DataFrame) -> pd.DataFrame:
    def case(name: str) -> pd.Series:
        return _column(described, f"gdc_cases.{name}")

    dead = case("diagnoses.vital_status").fillna("").str.lower().map({"dead": 1, "alive": 0})
    days = _numbers(case("diagnoses.days_to_death")).where(
        dead == 1, _numbers(case("diagnoses.days_to_last_follow_up"))
    )
    return pd.DataFrame(
        {
            "sample_type": case("samples.sample_type"),
            "sex": case("demographic.gender"),
            "age": _as_text((_numbers(case("diagnoses.age_at_diagnosis")) / 365.25).round(1)),
            "stage": case("diagnoses.tumor_stage"),
            "os_time": _as_text(days.where(days >= 0)),
            "os_event": _as_text(dead),
        }
    )


_ATTRIBUTES = {"sra": _sra_attributes, "gtex": _gtex_attributes, "tcga": _tcga_attributes}


def _as_text(numbers: pd.Series) -> pd.Series:
    return numbers.map("{:g}".format, na_action="ignore")


def _take_subjects(attributes: pd.DataFrame, accession: str) -> dict[str, str]:
    """Remove the attribute that names them. Only GTEx's names mean one person in every study."""
    of_gtex = origin_of(accession) == "gtex"
    for name in filter(SUBJECT_NAMES.fullmatch, sorted(attributes.columns)):
        if of_gtex or attributes[name].nunique() >= _LEAST_SUBJECTS:
            prefix = "" if of_gtex else f"{accession}/"
            return {sample: prefix + own for sample, own in attributes.pop(name).dropna().items()}
    return {}
