import hashlib
import os

import pytest

from cospex.runtime.manifest import NETWORK_MAGIC, Manifest


@pytest.fixture
def study(tmp_path):
    """One table, made from one input."""
    (tmp_path / "results").mkdir()
    (tmp_path / "input.tsv").write_text("1")
    (tmp_path / "results/table.tsv").write_text("result")
    manifest = Manifest("results", tmp_path)
    manifest.record(["results/table.tsv"], manifest.input_digests(["input.tsv"]))
    manifest.remember()
    return tmp_path


def digest(study):
    return Manifest("results", study).digest("input.tsv")


def test_an_input_of_the_same_size_and_time_is_told_by_its_content(study):
    status = (study / "input.tsv").stat()
    (study / "other").write_text("2")
    os.utime(study / "other", ns=(status.st_atime_ns, status.st_mtime_ns))
    (study / "other").replace(study / "input.tsv")
    assert digest(study) == hashlib.sha256(b"2").hexdigest()


def test_unchanged_files_are_not_read_again(study, monkeypatch):
    monkeypatch.delattr(hashlib, "file_digest")
    assert digest(study) == hashlib.sha256(b"1").hexdigest()


def test_a_torn_record_counts_as_none(study):
    for path in (study / "results/.manifest").iterdir():
        os.truncate(path, 5)
    assert Manifest("results", study).may_be_work("results/table.tsv")


def test_only_what_cospex_wrote_is_deleted_and_nothing_kept_is_overwritten(study):
    manifest = Manifest("results", study)
    assert manifest.clear(["results/table.tsv"]) == [] and manifest.files() == []
    for content in (b"mine", NETWORK_MAGIC + b"\x01", b"mine too"):
        (study / "results/a.net").write_bytes(content)
        manifest.clear(["results/a.net"])
    left = sorted(path.read_bytes() for path in study.glob("results/**/*.[nt][es][tv]"))
    assert left == [b"mine", b"mine too"] and not (study / "results/a.net").exists()
