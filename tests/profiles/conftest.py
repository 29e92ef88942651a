from contextlib import chdir

import pytest
from profiles.indexed import index
from tool_files.written import gtf, matrix, sheet


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty study as the working directory, with a space in its path."""
    (tmp_path / "my study").mkdir()
    monkeypatch.chdir(tmp_path / "my study")
    return tmp_path / "my study"


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """The simulated study, read from plain transcript matrices."""
    with chdir(tmp_path_factory.mktemp("reference")):
        return index(sheet(matrix), annotation=gtf()).study
