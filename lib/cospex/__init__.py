"""Recurrent expression and splicing programmes, and the families that couple them.

    study = cospex.load(expression, inclusion, hosts)    # or cospex.load("STUDY")
    run = cospex.find(study, cores=2)                    # or cospex.open_run("STUDY")
    run.summary, run.regulators, run.plot.heat_map("S1")

`query`, `find_targets`, `score` and `relate` take it from there.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from cospex import query
from cospex.runtime import machine

machine.place_kernels(Path(__file__).parent)

# Each is imported on first use, so that the command line does not wait for pandas and numba.
_NAMES = {
    "cospex.notebook": (
        *("load", "find", "open_run", "find_targets", "score", "relate", "find_families"),
        *("LoadedStudy", "Run", "Scored"),
    ),
    "cospex.errors": ("InputError",),
    "cospex.mining.results": ("read_results",),
    "cospex.query.answer": ("run_query", "write_answer"),
    "cospex.query.edge_lists": ("edge_networks", "open_edge_lists"),
    "cospex.query.networks": ("open_study",),
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}
__all__ = ["query", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cospex' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)


class _QueryPackage(ModuleType):
    """Importing a package binds its name here, so `cospex.query` must be the verb as well."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return import_module("cospex.notebook").query(*arguments, **options)


query.__class__ = _QueryPackage
