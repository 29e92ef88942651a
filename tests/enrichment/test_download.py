import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from cospex.errors import InputError
from cospex.readers.references.download import download, download_name

CONTENT = b"set\t\tA\tB\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "sets.gmt").write_bytes(CONTENT)
    (folder / "moved.zip").write_text("<!DOCTYPE html><html>We have moved</html>")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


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
    assert all(name.endswith("-_c_.gmt") for name in names)
