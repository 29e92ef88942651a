"""Read a list of genes."""

import re
from pathlib import Path

from cospex.readers.containers import BINARY_SUFFIXES, binary_rows
from cospex.readers.references.source import data_lines, unzipped
from cospex.readers.table import missing_file


def read_gene_list(path: str | Path) -> list[str]:
    """The first cell of each row. A header or a title is among them, and names no gene."""
    if not Path(path).is_file():
        raise missing_file(path)
    if Path(path).suffix.lower() in BINARY_SUFFIXES:
        return [cells[0].strip() for cells in binary_rows(Path(path)) if cells and cells[0].strip()]
    with unzipped(path) as plain:
        cells = [re.split(r"[\s,;|]", line.strip(' "'))[0] for _, line in data_lines(plain)]
    return [cell.strip('"') for cell in cells if cell]
