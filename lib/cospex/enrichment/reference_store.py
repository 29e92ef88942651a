"""All references laid over a whole study's nodes, and the working file that holds them."""

import json
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.enrichment.protein_paths import ProteinNetwork
from cospex.enrichment.reference import Reference
from cospex.readers.references.gene_sets import Term
from cospex.runtime.files import atomic

_ARRAYS = ("universe", "covariates", "classes", "loci", "matched")
_SCALARS = ("tested", "ids", "by_name")


@dataclass(frozen=True)
class LaidReferences:
    """`references` are by their names in the config. The `network` is that of `interactions`."""

    references: dict[str, Reference]
    network: ProteinNetwork | None = None


def save_laid(laid: LaidReferences, path: str | Path) -> None:
    arrays: dict[str, NDArray] = {}
    described = {}
    for number, (name, reference) in enumerate(laid.references.items()):
        described[name] = {field: getattr(reference, field) for field in _SCALARS}
        described[name]["terms"] = [astuple(term) for term in reference.terms]
        arrays |= {f"{number}/{field}": getattr(reference, field) for field in _ARRAYS}
        arrays[f"{number}/indices"] = reference.membership.indices
        arrays[f"{number}/indptr"] = reference.membership.indptr
    about = {"references": described, "edges": laid.network and laid.network.edges}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, about=json.dumps(about).encode(), **arrays)


def load_laid(path: str | Path) -> LaidReferences:
    references = {}
    with np.load(path) as stored:
        about = json.loads(stored["about"].item())
        for number, (name, fields) in enumerate(about["references"].items()):
            terms = [Term(key, text, tuple(factors)) for key, text, factors in fields.pop("terms")]
            indices, indptr = stored[f"{number}/indices"], stored[f"{number}/indptr"]
            shape = len(indptr) - 1, len(terms)
            membership = csr_array((np.ones(len(indices), bool), indices, indptr), shape=shape)
            arrays = {field: stored[f"{number}/{field}"] for field in _ARRAYS}
            references[name] = Reference(terms, membership, **fields, **arrays)
    return LaidReferences(references, about["edges"] and ProteinNetwork(about["edges"]))
