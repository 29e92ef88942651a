"""Read a sheet that a person filled in, by its schema."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import yaml

from cospex.config import SCHEMAS, Config
from cospex.errors import InputError
from cospex.readers.table import open_table

_BLANK = ("", "NA", "N/A", "-")
_NAMES = ("dataset", "sample", "source")
# In these columns, `-` may be the opposite of `+`.
_SIGNED = ("trait_", "adjust_")
_SYNONYMS = {
    "log2": "log",
    "tpm": "linear",
    "fpkm": "linear",
    "tsv": "matrix",
    "csv": "matrix",
    "nfcore": "matrix",
    "suppa2": "suppa",
    "leafcutter2": "leafcutter",
}


@dataclass(frozen=True)
class Sheet:
    """Each line's filled cells by column, and the columns' allowed values where they are few."""

    path: str
    columns: list[str]
    rows: dict[int, dict[str, str]]
    choices: dict[str, list[str]]

    def choice(self, line: int, column: str, cell: str) -> str:
        """The allowed value that a cell spells, or "" for an empty cell."""
        allowed = spelled(cell, self.choices[column])
        if cell and not allowed:
            raise self.problem(
                line, f"`{cell}` is no `{column}`. Use one of: {', '.join(self.choices[column])}"
            )
        return allowed

    def problem(self, line: int, text: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {text}.")


def spelled(cell: str, choices: list[str]) -> str:
    word = re.sub(r"[^a-z0-9]", "", normalize("NFKC", cell).lower())
    return next((c for c in choices if c.replace("-", "") == _SYNONYMS.get(word, word)), "")


def read_sheet(path: str | Path, kind: str) -> Sheet:
    """`kind` names the schema."""
    schema = _schema(kind)
    table = open_table(path, schema["properties"])
    columns, choices = sheet_columns(table.keys, kind, f"{path}, line {table.header_line}")
    for key in schema["required"]:
        table.column(key)
    rows = {line: filled_cells(row) for line, row in table.text()[columns].to_dict("index").items()}
    rows = {line: row for line, row in rows.items() if row}
    if not rows:
        raise InputError(f"{path} has a header and no rows. Add a row for each of the {kind}.")
    return Sheet(str(path), columns, rows, choices)


def sheet_columns(keys: list[str], kind: str, place: str) -> tuple[list[str], dict[str, list[str]]]:
    """The columns that the schema knows, and their choices. A near miss is refused as a slip."""
    schema = _schema(kind)
    known, patterns = schema["properties"], schema.get("patternProperties", {})
    columns = []
    for key in keys:
        if key in columns:
            raise InputError(f"{place}: the column `{key}` occurs twice. Keep one.")
        if key in known or any(re.match(pattern, key) for pattern in patterns):
            columns.append(key)
        elif key.startswith("subject"):
            continue  # such as `subject_id`, which is the user's own, and no slip
        elif close := difflib.get_close_matches(key, set(known) - set(keys), 1, 0.8):
            raise InputError(f"{place}: unknown column `{key}`. Did you mean `{close[0]}`?")
    return columns, {key: rule["enum"] for key, rule in known.items() if "enum" in rule}


def filled_cells(row: dict[str, str]) -> dict[str, str]:
    return {
        key: cell
        for key, cell in row.items()
        if cell
        and (key in _NAMES or cell not in _BLANK or (cell == "-" and key.startswith(_SIGNED)))
    }


def _schema(kind: str) -> Config:
    return yaml.safe_load((SCHEMAS / f"{kind}.schema.yaml").read_text(encoding="utf-8"))
