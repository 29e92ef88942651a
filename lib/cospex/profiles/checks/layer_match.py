"""Whether a dataset's two layers describe the same samples, column for column."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from cospex.events.quantify import Values
from cospex.profiles.study import Dataset
from cospex.stats.ranks import midranks
from cospex.stats.rows import centred_unit_rows, unit_rows

Order = NDArray[np.intp]

_PERMUTATIONS = 999
# More of either would cost time and change no verdict.
_MAX_ROWS = 2000
_MAX_SAMPLES = 100
_MAX_EVENTS = 20_000
_MAX_CELLS = 3_000_000
_MIN_HOSTS = 50
_ROUNDS = 8
_RIDGE = 0.1
# In standard errors. Simulated datasets whose layers are unrelated stay below 3.
_CLEAR_GAIN = 5.0


@dataclass(frozen=True)
class LayerAgreement:
    """`agreement` is the correlation between the two layers' sample-by-sample similarities.

    `p_value` is the share of random pairings that do as well, by that and by how closely events
    follow their hosts. Both are NaN without exons.
    """

    agreement: float
    p_value: float


def layer_agreement(dataset: Dataset, hosts: NDArray[np.int32]) -> LayerAgreement:
    """`hosts` is `Nodes.hosts`. The result depends on no seed."""
    if min(len(dataset.genes), len(dataset.exons)) < 2 or len(dataset.samples) < 3:
        return LayerAgreement(np.nan, np.nan)
    samples = _spaced(len(dataset.samples), _MAX_SAMPLES)
    exons, expression = _spaced(len(dataset.exons), _MAX_ROWS), dataset.stored("expression")
    events = _scores(dataset.stored("inclusion")[exons][:, samples])
    genes = _scores(expression[_spaced(len(dataset.genes), _MAX_ROWS)][:, samples])
    hosted = np.isin(hosts[dataset.exons[exons]], dataset.genes)
    rows = np.searchsorted(dataset.genes, hosts[dataset.exons[exons[hosted]]])
    # Copied, so that reordering the samples moves whole rows.
    levels, of_hosts = events[hosted].T.copy(), _scores(expression[rows][:, samples]).T.copy()
    of_events, of_genes = _similarity(events), _similarity(genes)
    orders = np.tile(np.arange(len(samples)), (1 + _PERMUTATIONS, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    measures = np.empty((len(orders), 2))
    for row, order in zip(measures, orders, strict=True):
        with_hosts = np.einsum("se,se->e", levels[order], of_hosts)
        row[:] = np.vdot(of_events[order].take(order, 1), of_genes), with_hosts @ with_hosts
    combined = (measures / np.maximum(measures.std(axis=0), 1e-12)).sum(axis=1)
    return LayerAgreement(float(measures[0, 0]), float((combined >= combined[0] - 1e-9).mean()))


def better_pairing(inclusion: Values, expression: Values, hosts: NDArray) -> Order | None:
    """The inclusion column of each expression column, if clearly not the given one.

    `hosts` holds each event's row of `expression`, or -1. Any two layers can be reordered until
    a component or a module agrees, so the evidence is only how much closer events follow their
    hosts than the hosts' doubles. A pairing is sought on half of the hosts, and judged on the rest.
    """
    hosted = np.flatnonzero(hosts >= 0)
    hosted = hosted[_spaced(len(hosted), min(_MAX_EVENTS, _MAX_CELLS // inclusion.shape[1]))]
    rows, owners = np.unique(hosts[hosted], return_inverse=True)
    if len(rows) < _MIN_HOSTS:
        return None
    events = _whitened(_scores(inclusion[hosted]))
    scores = _scores(expression[rows])
    whitened = _whitened(scores)
    genes, halves = whitened[owners], (owners % 2 == 0, owners % 2 == 1)
    orders = [_best_order(events[sought], genes[sought]) for sought in halves]
    if (np.array(orders) == np.arange(inclusion.shape[1])).all():
        return None
    doubles, gains = whitened[_closest_rows(scores)[owners]], []
    for order, judged in zip(orders, halves[::-1], strict=True):
        gains.append(_gain(events[judged], genes[judged], doubles[judged], owners[judged], order))
    if sum(gains) / np.sqrt(2) < _CLEAR_GAIN:
        return None
    order = _best_order(events, genes)
    return order if (order != np.arange(len(order))).any() else None


def _spaced(count: int, most: int) -> NDArray[np.intp]:
    return np.linspace(0, count, min(count, most), endpoint=False).astype(np.intp)


def _scores(values: Values) -> Values:
    """Centred ranks at unit length, 0 where missing."""
    return centred_unit_rows(midranks(values))


def _similarity(scores: Values) -> Values:
    """The correlations of different samples, centred and at unit length as a whole."""
    samples = unit_rows(scores.T)
    similarity, apart = samples @ samples.T, ~np.eye(len(samples), dtype=bool)
    centred = (similarity - similarity[apart].mean()) * apart
    return centred / max(float(np.linalg.norm(centred)), 1e-12)


def _whitened(scores: Values) -> Values:
    """With every direction among the samples at about the same variance."""
    variances, directions = np.linalg.eigh(scores.T @ scores)
    weights = 1 / np.sqrt(np.abs(variances) + _RIDGE * variances.mean() + 1e-12)
    return unit_rows(scores @ (directions * weights @ directions.T))


def _closest_rows(scores: Values) -> NDArray[np.intp]:
    """The other row that each row is most correlated with."""
    doubles, rows = [], scores.astype(np.float32)
    columns = np.ascontiguousarray(rows.T)
    # Few rows at a time stay in the cache, but many samples need more to multiply quickly.
    for block in np.array_split(np.arange(len(rows)), len(rows) // (16 + len(columns)) + 1):
        likeness = rows[block] @ columns
        np.abs(likeness, out=likeness)
        likeness[np.arange(len(block)), block] = -1
        doubles.append(likeness.argmax(axis=1))
    return np.concatenate(doubles)


def _fit_to_hosts(events: Values, genes: Values, order: Order) -> Values:
    """Each event's squared correlation with its host, less that with the average host."""
    paired = events[:, order]
    average = ((paired @ (genes.T @ genes / len(genes))) * paired).sum(axis=1)
    return (paired * genes).sum(axis=1) ** 2 - average


def _best_order(events: NDArray, genes: NDArray) -> Order:
    """Climb from the given pairing, and from one that needs no event's direction."""
    events, genes = events.astype(np.float32), genes.astype(np.float32)
    extremes = [rows**2 - (rows**2).mean(axis=0) for rows in (genes, events)]
    starts = np.arange(events.shape[1]), _assigned(extremes[0].T @ extremes[1])
    orders = [_climb(events, genes, start) for start in starts]
    return max(orders, key=lambda order: _fit_to_hosts(events, genes, order).sum())


def _climb(events: Values, genes: Values, order: Order) -> Order:
    for _ in range(_ROUNDS):
        terms = events[:, order] * genes
        slopes = terms.sum(axis=1, keepdims=True)
        # Without its own term, a sample's slopes do not favour the partner that it has.
        fit = (genes * (slopes - terms)).T @ events
        fit[:, order] -= genes.T @ (terms * events[:, order]) * (1 - np.eye(len(order)))
        order, before = _assigned(fit), order
        if (order == before).all():
            break
    return order


def _assigned(fit: Values) -> Order:
    return linear_sum_assignment(fit, maximize=True)[1]


def _gain(events: Values, genes: Values, doubles: Values, owners: NDArray, order: Order) -> float:
    """How much `order` adds to the hosts' lead over their doubles, in standard errors."""

    def lead(paired: Values) -> Values:
        return (paired * genes).sum(axis=1) ** 2 - (paired * doubles).sum(axis=1) ** 2

    by_host = np.bincount(owners, lead(events[:, order]) - lead(events))
    return float(by_host.sum() / max(float(np.linalg.norm(by_host)), 1e-12))
