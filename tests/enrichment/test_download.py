import hashlib

import pytest

from cospex.errors import InputError
from cospex.readers.references.download import download, download_name

CONTENT = b"set\t\tA\tB\n"


@pytest.fixture
def server(served):
    folder, address = served
    (folder / "sets.gmt").write_bytes(CONTENT)
    (folder / "moved.zip").write_text("<!DOCTYPE html><html>We have moved</html>")
    return address


@pytest.mark.parametrize(
    "ending",
    [
        "?mode=text&name=a",
        f"#sha256={hashlib.sha256(CONTENT).hexdigest().upper()}",
        f"#md5={hashlib.md5(CONTENT).hexdigest()}",
    ],
)
def test_a_file_is_fetched(server, tmp_path, ending):
    download(f"{server}/sets.gmt{ending}", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("moved.zip", "HTML page"),
        ("absent.gmt", "cannot be fetched: 404"),
        (f"sets.gmt#sha256={'0' * 64}", hashlib.sha256(CONTENT).hexdigest()),
        ("sets.gmt#sha256=abc", "is no checksum"),
    ],
)
def test_a_refusal_leaves_no_file(server, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        download(f"{server}/{name}", tmp_path / "file")
    assert not list(tmp_path.iterdir())


def test_each_address_has_a_plain_name_of_its_own(server):
    names = {download_name(f"{server}/a b/{{c}}.gmt?library={library}") for library in "AB"}
    assert len(names) == 2
    assert all(name.endswith("/_c_.gmt") for name in names)
