import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest


@pytest.fixture
def served(tmp_path_factory, monkeypatch):
    """A folder, and the address on loopback at which its files are served."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path_factory.mktemp("served")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{http.server_port}"
        http.shutdown()
