import gzip
import hashlib
import socket
import socketserver
import threading
import traceback
from pathlib import Path

import pytest
from enrichment.made import with_login

from cospex.config.addresses import download_name, without_credentials
from cospex.errors import InputError
from cospex.readers.references.download import download
from cospex.runtime.logs import plain_errors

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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_blamed_on_the_address(served, tmp_path):
    folder, address = served
    (folder / "large.gmt").write_bytes(CONTENT * 10_000)
    (tmp_path / ".partial.file").symlink_to("/dev/full")
    with pytest.raises(SystemExit, match="is full. Free some space"), plain_errors():
        download(f"{address}/large.gmt", tmp_path / "file")


def test_a_gz_that_is_served_as_an_encoding_stays_packed(served, tmp_path):
    folder, address = served
    packed = gzip.compress(CONTENT)
    (folder / "sets.gmt.gz").write_bytes(packed)
    download(f"{address}/sets.gmt.gz#md5={hashlib.md5(packed).hexdigest()}", tmp_path / "file.gz")
    assert (tmp_path / "file.gz").read_bytes() == packed


def test_an_ftp_server_that_is_down_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("cospex.readers.references.download.WAIT_SECONDS", (0,))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="a.gmt cannot be fetched"):
            download(f"ftp://127.0.0.1:{deaf.getsockname()[1]}/a.gmt", tmp_path / "file")


def test_each_address_has_a_plain_name_of_its_own(server):
    names = {download_name(f"{server}/a b/{{c}}.gmt?library={library}") for library in "AB"}
    assert len(names) == 2
    assert all(name.endswith("/_c_.gmt") for name in names)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://me:SECRET@host/a.gmt", "https://***@host/a.gmt"),
        ("HTTPS://SECRET@host/a.gmt", "HTTPS://***@host/a.gmt"),
        ("ftp://me:SECRET@SECRET/#SECRET@host/a.gmt", "ftp://***@host/a.gmt"),
        ("s3://me:SECRET@bucket/a.gmt", "s3://***@bucket/a.gmt"),
        (
            "http://host/a b?mode=text&X-Sig=SECRET&SECRET==",
            "http://host/a b?mode=text&X-Sig=***&***",
        ),
        ("http://host:80/a?mail=me@SECRET", "http://***@***"),
        ("http://host/a;jsessionid=SECRET#token=SECRET", "http://host/a#***"),
        (f"http://host:80/a?download=1#md5={'0' * 32}",) * 2,
        ("data/a@b.gmt?",) * 2,
    ],
)
def test_credentials_are_hidden_in_a_config_a_message_and_a_file_name(address, shown):
    config = {"seed": 1, "references": {"gene_sets": {"own": address}}, "queries": [address]}
    hidden = {"seed": 1, "references": {"gene_sets": {"own": shown}}, "queries": [shown]}
    assert without_credentials(config) == hidden
    assert config["queries"] == [address]
    assert "SECRET" not in without_credentials(f"not an object: {address.replace(' ', '')} here")
    assert "SECRET" not in download_name(address)


def test_a_password_cannot_be_guessed_from_the_file_name():
    names = {download_name(f"http://me:{word}@host/a?password={word}") for word in ("one", "two")}
    assert len(names) == 1


@pytest.mark.parametrize(
    ("name", "ending", "cause"),
    [
        ("absent.gmt", "", "404 Not Found"),
        ("moved.zip", "", "HTML page"),
        ("sets.gmt", f"#md5={'0' * 32}", "fails its checksum"),
        ("sets.gmt", "#SECRET", "is no checksum"),
    ],
)
def test_a_refusal_quotes_no_credentials(server, tmp_path, capfd, name, ending, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}") as refusal:
        download(with_login(f"{server}/{name}") + ending, tmp_path / "file")
    printed = traceback.format_exception(refusal.value, limit=0)
    assert "SECRET" not in "".join([*printed, *capfd.readouterr()])


def test_an_ftp_login_is_sent_and_its_refusal_is_not_quoted(tmp_path):
    heard = []

    class Refuser(socketserver.StreamRequestHandler):
        def handle(self):
            for reply in (b"220 ready", b"331 go on", b"530 no SECRETuser here"):
                self.wfile.write(reply + b"\r\n")
                heard.append(self.rfile.readline().strip())
            self.wfile.write(b"221 bye\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refuser) as ftp:
        threading.Thread(target=ftp.handle_request, daemon=True).start()
        with pytest.raises(InputError, match="reply is 530") as refusal:
            download(with_login(f"ftp://127.0.0.1:{ftp.server_address[1]}/a"), tmp_path / "file")
    assert heard[:2] == [b"USER SECRETuser", b"PASS SECRET/word"]
    assert "SECRET" not in str(refusal.value)
