"""What all reference files share: zip archives, error pages and unquoted tab-separated lines."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cospex.errors import InputError
from cospex.readers.containers import choose_member
from cospex.readers.table import column_key, missing_file, open_text


def first_bytes(path: str | Path) -> bytes:
    if not Path(path).is_file():
        raise missing_file(path)
    with Path(path).open("rb") as file:
        return file.read(1024)


def is_web_page(path: str | Path) -> bool:
    """No reference format begins with a tag."""
    return first_bytes(path).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


@contextmanager
def unzipped(path: str | Path, *marks: str) -> Iterator[Path]:
    """The file itself or, of a zip archive, its only file or the only one named with a mark."""
    if is_web_page(path):
        raise InputError(f"{path} is a web page, not data. Download the file from its direct link.")
    if not first_bytes(path).startswith(b"PK\x03\x04"):
        yield Path(path)
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "member"
        try:
            with zipfile.ZipFile(path) as archive:
                name = choose_member(path, archive, marks)
                with archive.open(name) as packed, copy.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path} is a damaged zip archive. Download it again.") from error
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), f"{path} ({name})")) from error


def data_lines(path: str | Path, errors: str = "strict") -> Iterator[tuple[int, str]]:
    """The number and text of each line that is not blank."""
    with open_text(path, errors) as file:
        for number, line in enumerate(file, 1):
            if not line.isspace():
                yield number, line.rstrip("\r\n")


def first_line(path: str | Path, errors: str = "strict") -> str:
    for _, line in data_lines(path, errors):
        return line
    raise InputError(f"{path} is empty. Download it again.")


def column_keys(path: str | Path, errors: str = "strict") -> list[str]:
    return [column_key(name) for name in first_line(path, errors).split("\t")]


def named_cells(
    path: str | Path, columns: Sequence[str], errors: str = "strict"
) -> Iterator[list[str]]:
    """Some columns of a database's dump, in which a quotation mark is ordinary text."""
    header = column_keys(path, errors)
    for column in columns:
        if column not in header:
            raise InputError(f"{path} has no column `{column}`. Give the file as it was published.")
    places = [header.index(column) for column in columns]
    needed = max(places) + 1
    lines = data_lines(path, errors)
    next(lines)
    for number, line in lines:
        cells = line.split("\t", needed)
        if len(cells) < needed:
            raise InputError(f"{path}, line {number}: too few columns. Download the file again.")
        yield [cells[place].strip() for place in places]
