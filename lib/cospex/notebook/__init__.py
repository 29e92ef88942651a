"""The Python interface: frames or AnnData in, one object with every table out."""

from cospex.notebook.loaded import LoadedStudy, load
from cospex.notebook.questions import find_targets, query, relate
from cospex.notebook.result import Run
from cospex.notebook.running import find, find_families, open_run
from cospex.notebook.scored import Scored, score

__all__ = [
    "LoadedStudy",
    "Run",
    "Scored",
    "find",
    "find_families",
    "find_targets",
    "load",
    "open_run",
    "query",
    "relate",
    "score",
]
