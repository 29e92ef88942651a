"""Read signatures: those that a study wrote, or a user's own signed sets in the same columns."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.config import Config, complete
from cospex.errors import InputError
from cospex.events.event_ids import event_ids
from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING, Kind
from cospex.readers.ids import named
from cospex.readers.numbers import SIGNS, text_numbers
from cospex.readers.splicing.events import event_type
from cospex.readers.table import column_key, read_table
from cospex.replication.signatures import COLUMNS, FORMAT_VERSION, SETTINGS
from cospex.runtime.files import TEXT_MARK

MOST_MEMBERS = 1_000_000
_LAYERS = {"gene": "genes", "exon": "exons", "event": "exons"}
_PLACES = ["start", "end"]
_VALUES = ["mean", "sd", "membership", "score_spread"]


@dataclass(frozen=True)
class Signatures:
    """`members` has the file's columns, with `genes` or `exons` as the `layer`, and "" or 0 for
    what is unknown. `settings` are those of the study that are not the defaults."""

    members: pd.DataFrame
    settings: Config

    def of_kind(self, kind: Kind) -> pd.DataFrame:
        return self.members[self.members["kind"] == kind.name]

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in KINDS.values() if len(self.of_kind(kind))]


def read_signatures(path: str | Path) -> Signatures:
    if not Path(path).is_file():
        raise InputError(f"{path} does not exist. Name a study folder, or a file of signatures.")
    text = read_table(path, COLUMNS)
    for place in np.flatnonzero(text.apply(lambda cells: cells.str.startswith("'").any())):
        text.isetitem(place, text.iloc[:, place].str.replace(TEXT_MARK, "", regex=True))
    return _checked(text, str(path))


def as_signatures(frame: pd.DataFrame, source: str = "The signatures") -> Signatures:
    """Its rows are numbered as lines under a header."""
    text = frame.astype(object).map(lambda cell: "" if pd.isna(cell) else str(cell).strip())
    text = text.rename(columns=lambda name: column_key(str(name)))
    return _checked(text.set_axis(range(2, len(frame) + 2)), source)


def _checked(text: pd.DataFrame, source: str) -> Signatures:
    if text.columns.has_duplicates:
        twice = text.columns[text.columns.duplicated()][0]
        raise InputError(f"{source}: the column `{twice}` occurs twice. Keep one.")
    if "family" not in text or not {"id", "symbol", "start"} & set(text.columns):
        raise InputError(
            f"{source} holds no signatures. They need the column `family`, with each set's name, "
            "and `id` or coordinates. A study writes them to results/exports/signatures.tsv."
        )
    if not 0 < len(text) <= MOST_MEMBERS:
        raise InputError(
            f"{source} has {len(text):,} members. Give 1 to {MOST_MEMBERS:,}; the report of a "
            "study that found nothing says what to try."
        )
    cells = _Cells(text.reindex(columns=COLUMNS, fill_value="").astype(str), source)
    numbers = text_numbers(cells.table[["format_version", *_PLACES, *_VALUES]], source, _PLACES)
    cells.refuse(
        numbers["format_version"] > FORMAT_VERSION,
        "format_version",
        f"is of a later cospex, and this one reads {FORMAT_VERSION}. Upgrade it",
    )
    members = cells.table.assign(
        **{name: cells.table[name].map(named) for name in ("symbol", "host", "type", "chrom")},
        **numbers[_VALUES],
        **numbers[_PLACES].fillna(0).astype(int),
    )
    cells.refuse(
        members["family"].isin(["", "dataset", "sample"]), "family", "cannot name a set. Rename it"
    )
    cells.refuse(members["sd"] < 0, "sd", "is negative. Mend it, or leave it empty")
    cells.refuse(members["end"] < members["start"], "end", "is before `start`. Mend it")
    placed = members["start"] > 0
    cells.refuse(
        placed & (members["chrom"] == ""), "chrom", "is empty beside a `start`. Fill it in"
    )
    members["layer"] = cells.layers(members["type"].ne("") | members["host"].ne("") | placed)
    members["sign"] = cells.signs()
    of_exons = members["layer"] == "exons"
    members["type"] = members["type"].map(lambda name: event_type(name or "SE")).where(of_exons, "")
    spelled = pd.Series(event_ids(members.assign(rival_start=0, rival_end=0)), members.index)
    members["id"] = members["id"].mask(
        members["id"] == "", spelled.where(of_exons, members["symbol"])
    )
    cells.refuse(members["id"] == "", "id", "is empty. Give the member an id, or coordinates")
    members = members.drop_duplicates(["family", "layer", "id", "sign"])
    twice = members.duplicated(["family", "layer", "id"])
    cells.refuse(twice, "id", "is in its set with both signs. Keep one")
    members = members.assign(
        kind=_kinds(members),
        membership=members["membership"].fillna(1),
        sd=members["sd"].replace(0, np.nan),
    )
    members["class"] = members["class"].mask(members["class"] == "", "untested")
    return Signatures(members.reset_index(drop=True), cells.settings())


def _kinds(members: pd.DataFrame) -> pd.Series:
    """By a set's layers. Only a gene-only study has families of genes alone."""
    spliced = (members["layer"] == "exons").groupby(members["family"])
    some, every = spliced.transform("any"), spliced.transform("all")
    coupled = some | ((members["kind"] == FAMILIES.name) & ~some.any())
    names = np.select([every, coupled], [SPLICING.name, FAMILIES.name], EXPRESSION.name)
    return pd.Series(names, members.index)


@dataclass(frozen=True)
class _Cells:
    """The text by line, and what it means."""

    table: pd.DataFrame
    source: str

    def refuse(self, wrong: pd.Series, column: str, problem: str) -> None:
        if wrong.any():
            line = wrong.idxmax()
            cell = f" (`{self.table.at[line, column]}`)" * bool(self.table.at[line, column])
            raise InputError(f"{self.source}, line {line}: `{column}`{cell} {problem}.")

    def layers(self, described_as_event: pd.Series) -> pd.Series:
        cells = self.table["layer"].str.lower().str.removesuffix("s")
        self.refuse(~cells.isin(["", *_LAYERS]), "layer", "is no layer. Write `gene` or `exon`")
        guessed = described_as_event.map({True: "exons", False: "genes"})
        return cells.map(_LAYERS).fillna(guessed)

    def signs(self) -> pd.Series:
        """Sets without any are all up."""
        cells = self.table["sign"].str.lower().str.removesuffix(".0")
        signs = cells.map(SIGNS if cells.any() else {"": 1})
        self.refuse(signs.isna(), "sign", "is no sign. Write 1 or -1")
        return signs.astype(int)

    def settings(self) -> Config:
        """The first row's. Files of several studies may have been joined."""
        try:
            given = json.loads(self.table["settings"].iloc[0] or "{}")
            own = {key: given[key] for key in SETTINGS if key in given}
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{self.source}, line {self.table.index[0]}: `settings` is damaged. Empty it."
            ) from error
        complete(own | {"datasets": ""}, f"{self.source}, `settings`")
        return own
