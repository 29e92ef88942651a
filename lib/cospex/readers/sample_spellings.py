"""Tell which names in two tables mean one sample."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

_BARCODE = re.compile(r"tcga_([a-z0-9]{2}_[a-z0-9]{4})(?:_(norm)|_(\d\d(?:[a-z](?:_\w+)?)?))?")
_FIRST_NORMAL_CODE = "10"


class _Barcode(NamedTuple):
    """`rest` starts with the code of the sample's type. Without one, a barcode means the tumour."""

    patient: str
    normal: bool
    rest: str


def pair_names(names: Iterable[str], samples: Collection[str]) -> dict[str, str]:
    """The sample that each name stands for, where neither could mean another."""
    names, known = list(dict.fromkeys(names)), set(samples)
    pairs = {name: name for name in names if name in known}
    for candidates in (_spelled_alike(_plain), _spelled_alike(_without_prefix), _same_tissue):
        taken = set(pairs.values())
        found = candidates(
            [name for name in names if name not in pairs], [s for s in samples if s not in taken]
        )
        ours, theirs = Counter(name for name, _ in found), Counter(sample for _, sample in found)
        pairs |= {name: sample for name, sample in found if ours[name] == theirs[sample] == 1}
    return pairs


def meant_samples(names: Iterable[str], samples: Collection[str]) -> dict[str, list[str]]:
    """For a sheet, in which a patient's barcode may mean several tumours. The primary is first."""
    names = list(dict.fromkeys(names))
    meant = {name: [sample] for name, sample in pair_names(names, samples).items()}
    taken = {sample for (sample,) in meant.values()}
    found = _same_tissue(
        [name for name in names if name not in meant],
        sorted((sample for sample in samples if sample not in taken), key=_plain),
    )
    claims = Counter(sample for _, sample in found)
    for name, sample in found:
        if claims[sample] == 1:
            meant.setdefault(name, []).append(sample)
    return meant


class Listed(frozenset[str]):
    """A sheet's names, which `in` also finds in a table's spelling. For choosing what to read."""

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(sample_key, self))

    def __contains__(self, name: object) -> bool:
        return sample_key(str(name)) in self._keys


def barcode_patient(name: str) -> str:
    """The patient's part of a TCGA barcode, or ""."""
    code = _barcode(name)
    return f"TCGA-{code.patient.upper().replace('_', '-')}" if code else ""


def tissue_of(name: str) -> str:
    """`normal` if a TCGA barcode says so, and else `tumour`."""
    code = _barcode(name)
    return "normal" if code and code.normal else "tumour"


def is_barcode(name: str) -> bool:
    return _barcode(name) is not None


def sample_key(name: str) -> str:
    """What the spellings of one sample's name have in common."""
    code = _barcode(name)
    return f"tcga_{code.patient}_{code.normal}" if code else _without_prefix(name)


def is_identifier(name: str) -> bool:
    """Whether a name is a barcode or an accession, which unrelated samples do not share."""
    return is_barcode(name) or bool(
        re.search(r"(?i)(GSM|[SED]R[RXS]|SAM[NED]A?)\d{4}|GTEX[-._]", name)
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.strip().lower())


def _without_prefix(name: str) -> str:
    """R puts an X before a name that starts with no letter."""
    return _plain(re.sub(r"^X(?=[\d._])", "", name))


def _spelled_alike(
    key: Callable[[str], str],
) -> Callable[[list[str], list[str]], list[tuple[str, str]]]:
    def candidates(names: list[str], samples: list[str]) -> list[tuple[str, str]]:
        spelled: dict[str, list[str]] = {}
        for sample in samples:
            spelled.setdefault(key(sample), []).append(sample)
        return [(name, sample) for name in names for sample in spelled.get(key(name), ())]

    return candidates


def _barcode(name: str) -> _Barcode | None:
    match = _BARCODE.fullmatch(_plain(name))
    if not match:
        return None
    rest = match[3] or ""
    return _Barcode(match[1], bool(match[2]) or rest >= _FIRST_NORMAL_CODE, rest)


def _same_tissue(names: list[str], samples: list[str]) -> list[tuple[str, str]]:
    """TCGA barcodes of which one is the start of the other."""
    tissues: dict[tuple[str, bool], list[tuple[str, str]]] = {}
    for sample in samples:
        if code := _barcode(sample):
            tissues.setdefault(code[:2], []).append((sample, code.rest))
    return [
        (name, sample)
        for name in names
        if (code := _barcode(name))
        for sample, rest in tissues.get(code[:2], ())
        if rest.startswith(code.rest) or code.rest.startswith(rest)
    ]
