"""Public sample files, which lie beside the checkout and are no part of it."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
FORMATS = DATA / "formats"
needs_public = pytest.mark.skipif(not FORMATS.is_dir(), reason="needs the files in ../shared/data")
