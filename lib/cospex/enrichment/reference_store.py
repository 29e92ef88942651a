"""All references laid over a whole study's nodes, and the working file that holds them."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.enrichment.event_sequences import EventSequences
from cospex.enrichment.knockdown_targets import Targets
from cospex.enrichment.outcome import Match
from cospex.enrichment.protein_paths import ProteinNetwork
from cospex.enrichment.reference import Reference
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.motifs import Motif
from cospex.runtime.files import atomic

_ARRAYS = ("universe", "covariates", "classes", "loci", "matched")
_SCALARS = ("tested", "ids", "by_name")


@dataclass(frozen=True)
class LaidReferences:
    """`references` are by their names in the config. The `network` is that of `interactions`, and
    the `motifs` are those of `splicing_motifs`."""

    references: dict[str, Reference] = field(default_factory=dict)
    network: ProteinNetwork | None = None
    sequences: EventSequences | None = None
    motifs: Sequence[Motif] = ()
    targets: Targets | None = None


def save_laid(laid: LaidReferences, path: str | Path) -> None:
    arrays: dict[str, NDArray] = {}
    described = {}
    for number, (name, reference) in enumerate(laid.references.items()):
        described[name] = {key: getattr(reference, key) for key in _SCALARS}
        described[name]["terms"] = [astuple(term) for term in reference.terms]
        arrays |= {f"{number}/{key}": getattr(reference, key) for key in _ARRAYS}
        arrays[f"{number}/indices"] = reference.membership.indices
        arrays[f"{number}/indptr"] = reference.membership.indptr
    about: dict[str, Any] = {"references": described, "edges": laid.network and laid.network.edges}
    about["motifs"] = [(astuple(motif.term), motif.words) for motif in laid.motifs]
    for number, motif in enumerate(laid.motifs):
        if motif.frequencies is not None:
            arrays[f"motif/{number}"] = motif.frequencies
    if laid.sequences is not None:
        arrays |= vars(laid.sequences)
    if targets := laid.targets:
        about["targets"] = [astuple(term) for term in targets.terms], astuple(targets.match)
        arrays["pairs"] = targets.pairs
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, about=json.dumps(about).encode(), **arrays)


def load_laid(path: str | Path) -> LaidReferences:
    references = {}
    with np.load(path) as stored:
        about = json.loads(stored["about"].item())
        for number, (name, fields) in enumerate(about["references"].items()):
            terms = [_term(*term) for term in fields.pop("terms")]
            indices, indptr = stored[f"{number}/indices"], stored[f"{number}/indptr"]
            shape = len(indptr) - 1, len(terms)
            membership = csr_array((np.ones(len(indices), bool), indices, indptr), shape=shape)
            arrays = {key: stored[f"{number}/{key}"] for key in _ARRAYS}
            references[name] = Reference(terms, membership, **fields, **arrays)
        motifs = [
            Motif(_term(*term), tuple(words), stored.get(f"motif/{number}"))
            for number, (term, words) in enumerate(about["motifs"])
        ]
        sequences = targets = None
        if "bases" in stored:
            sequences = EventSequences(stored["events"], stored["bases"])
        if "targets" in about:
            knockdowns, match = about["targets"]
            targets = Targets([_term(*term) for term in knockdowns], stored["pairs"], Match(*match))
    network = about["edges"] and ProteinNetwork(about["edges"])
    return LaidReferences(references, network, sequences, motifs, targets)


def _term(key: str, name: str, factors: list[str]) -> Term:
    return Term(key, name, tuple(factors))
