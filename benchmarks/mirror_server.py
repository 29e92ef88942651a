"""Serve a folder on loopback, with ranges, and with faults on request."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@dataclass
class Served:
    """`faults` are spent one a request, on the files whose names end so. `asked` has each
    request's method, file name and first byte."""

    address: str = ""
    faults: dict[str, list[str]] = field(default_factory=dict)
    asked: list[tuple[str, str, int]] = field(default_factory=list)


@contextmanager
def serving(folder: Path) -> Iterator[Served]:
    served, closing = Served(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            file = folder / self.path.partition("?")[0].lstrip("/")
            first = int(self.headers.get("Range", "bytes=0-")[6:-1])
            served.asked.append((self.command, file.name, first))
            due = (own for ending, own in served.faults.items() if file.name.endswith(ending))
            fault = next((own.pop(0) for own in due if own), "")
            if fault == "busy" or not file.is_file():
                return self.send_error(503 if fault else 404)
            first = 0 if fault in ("no ranges", "html", "text") else first
            body = {"html": b"<!DOCTYPE html><p>Sorry", "text": b"Sorry"}.get(fault)
            body = body or file.read_bytes()[first:]
            self.send_response(206 if first else 200)
            if fault != "cut silently":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                cut = fault in ("cut", "cut silently", "stall")
                with suppress(ConnectionError):
                    self.wfile.write(body[: len(body) // 2] if cut else body * (fault != "mute"))
            if fault in ("stall", "mute"):
                closing.wait()
            return None

        do_HEAD = do_GET

        def log_message(self, *_: object) -> None:
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        served.address = f"http://127.0.0.1:{http.server_port}"
        try:
            yield served
        finally:
            closing.set()
            http.shutdown()
