"""The charts of one finding. Each is None if there is nothing to draw."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cospex.associations.following_scores import compare
from cospex.associations.numbered_cores import Members
from cospex.associations.trait_tests import FEW_SUBJECTS
from cospex.errors import InputError
from cospex.profiles.presence import MIN_SAMPLES
from cospex.report.charts import (
    CATEGORIES,
    DIVERGING,
    GREY,
    LAYER_COLOURS,
    MISSING,
    NO_VALUE,
    OPPOSED,
    PURPLES,
    TOGETHER,
    Bars,
    Block,
    Column,
    Diagram,
    HeatMap,
    Key,
    Label,
    Panel,
    Plot,
    Scale,
    Series,
    Strip,
    rounded,
)
from cospex.report.descriptions import regulator_label, significant
from cospex.report.findings import Finding, Findings
from cospex.report.trait_values import is_continuous, levels_of
from cospex.report.wording import (
    EVENT_TYPES,
    MEMBERS,
    VALUES,
    brief,
    counted,
    heaviness_note,
    q_words,
    share,
)
from cospex.stats.rows import signed_mean

_STANDARD = Scale("Standard deviations", DIVERGING, -2.5, 2.5)
_TRACKS = 5
_REGULATOR_ROWS = 3
SCATTERED_SAMPLES = 150
_EDGES = 120
_BARS = 24


def heat_map_chart(findings: Findings, finding: Finding) -> HeatMap:
    """Its members, candidate regulators and traits in the samples of its heaviest datasets."""
    study = findings.study
    shown, first = _shown_members(findings, finding), next(iter(finding.core.layers))
    shown = {layer: m.take(np.argsort(-m.signs, kind="stable")) for layer, m in shown.items()}
    regulators = significant(finding.regulators)[:_REGULATOR_ROWS]
    genes = np.array([findings.gene_numbers[row["gene"]] for row in regulators], int)
    blocks, samples, rows = [], [], []
    for k in (datasets := drawn_datasets(findings, finding)):
        order, block = sample_block(findings, k, findings.scores_in(finding, first, k))
        blocks.append(block)
        samples.append(findings.samples_of(k).start + order)
        values = [findings.standard(k, layer, members.nodes) for layer, members in shown.items()]
        if regulators:
            values.append(findings.standard(k, "genes", genes))
        rows.append([matrix[:, order] for matrix in values])
    cells = [_STANDARD.cells(np.hstack(matrices)) for matrices in zip(*rows, strict=True)]
    strips, scales = trait_tracks(findings, finding, np.concatenate(samples))
    if regulators:
        labels = [regulator_label(row) for row in regulators]
        strips.append(Strip("Candidate regulators", labels, cells.pop()))
    for (layer, members), own in zip(shown.items(), cells, strict=True):
        labels = _labels(findings, layer, members)
        strips.append(Strip(VALUES[layer].capitalize(), labels, own))
    thin = any(
        len(block.samples) < len(study.datasets[k].samples)
        for block, k in zip(blocks, datasets, strict=True)
    )
    missing = any(NO_VALUE in row for strip in strips for row in strip.cells)
    return HeatMap(
        f"{finding.name}: {' and '.join(VALUES[layer] for layer in shown)} by sample",
        f"{_member_share(finding, shown)} in {dataset_share(findings, finding)}. "
        f"Each row is {standardising(findings, datasets)}. Samples are ordered by the "
        f"{MEMBERS[first]}s' score{', and thinned evenly' * thin}."
        + " The candidates' rows are their expression." * bool(regulators)
        + _type_note(findings, shown),
        [Key("no value", MISSING)] * missing,
        blocks,
        strips,
        [_STANDARD, *scales],
    )


def sample_block(findings: Findings, k: int, score: NDArray) -> tuple[NDArray[np.intp], Block]:
    """The samples of a dataset that a heat map shows, in the order of their score."""
    dataset = findings.study.datasets[k]
    order = np.lexsort((findings.tie_breaks(k), score))
    order = thinned(order, findings.config["report"]["drawn_samples"])
    return order, Block(dataset.name, share(len(order), len(score), "sample"), order.tolist())


def standardising(findings: Findings, datasets: Sequence[int]) -> str:
    few = any(findings.study.datasets[k].norms for k in datasets)
    return "standardised within a dataset" + few * (
        f" or, with under {FEW_SUBJECTS} samples, by the signature's spread, and with under "
        f"{MIN_SAMPLES} by its mean too"
    )


def regulator_chart(findings: Findings, finding: Finding, gene: str | None = None) -> Plot | None:
    """Its score against a gene's expression: by default, the best candidate's. Events give the
    score, if it has any."""
    if gene is None and not finding.regulators:
        return None
    gene = finding.regulators[0]["gene"] if gene is None else gene
    if not isinstance(gene, str) or gene not in findings.gene_numbers:
        raise InputError(f"The study has no gene `{gene}`. Give an id or a symbol of genes.tsv.")
    study, number = findings.study, findings.gene_numbers[gene]
    label = study.nodes.genes["symbol"].iat[number] or gene
    *_, (layer, members) = finding.core.layers.items()
    others = (findings.hosts[members.nodes] if layer == "exons" else members.nodes) != number
    members, panels, datasets = members.take(others), [], drawn_datasets(findings, finding)
    for k in datasets:
        y = findings.scores_in(finding, layer, k)
        if not others.all():
            y = signed_mean(findings.standard(k, layer, members.nodes), members.signs)
        (x,) = findings.standard(k, "genes", np.array([number]))
        r = compare(study.datasets[k], y[None], x[None])[1].item()
        notes = [f"r = {brief(r)}"] * bool(np.isfinite(r))
        if panel := scatter_panel(study.datasets[k].name, x, y, layer, notes):
            panels.append(panel)
    if not panels:
        return None
    pooled = [
        f" Pooled over {counted(row['n_datasets'], 'dataset')}"
        + f", r = {brief(row['correlation'])} ({q_words(row['q_value'])})."
        for row in finding.regulators
        if findings.gene_numbers[row["gene"]] == number
    ]
    absent = len(datasets) - len(panels)
    return Plot(
        f"{finding.name} against {label}",
        f"A dot is a sample, in {dataset_share(findings, finding)}"
        + f"; {label} has no value in {absent} of them" * bool(absent)
        + f". The score is the mean of the {MEMBERS[layer]}s' standardised, signed {VALUES[layer]}"
        + f", without {label}'s own" * (not others.all())
        + f". Each r takes the score by its ranks, as the test does.{''.join(pooled)}"
        + " This is association, not proof of regulation.",
        [],
        panels,
        f"{label} expression (SD)",
        f"{finding.name} {VALUES[layer]} score",
    )


def scatter_panel(
    dataset: str,
    x: NDArray,
    y: NDArray,
    layer: str,
    notes: Sequence[str] = (),
    digits: tuple[int, int] = (2, 2),
) -> Panel | None:
    """The samples that have both values, in no order of their table's."""
    measured = np.flatnonzero(np.isfinite(x + y))
    order = measured[np.lexsort((x[measured], y[measured]))]
    if not len(kept := thinned(order, SCATTERED_SAMPLES)):
        return None
    points = Series(rounded(x[kept], digits[0]), rounded(y[kept], digits[1]), LAYER_COLOURS[layer])
    return Panel(f"{dataset} ({share(len(kept), len(measured), 'sample')})", [points], notes)


def event_types_chart(findings: Findings, finding: Finding) -> Bars | None:
    if "exons" not in finding.core.layers:
        return None
    types = findings.types
    own, every = Counter(types[finding.core.layers["exons"].nodes]), findings.event_types
    kinds = [kind for kind in EVENT_TYPES if kind in every]
    return Bars(
        f"{finding.name}: event types",
        f"Its {counted(own.total(), 'event')} beside all {len(types):,} of the study.",
        [Key(finding.name, LAYER_COLOURS["exons"]), Key("All events", GREY)],
        [f"{EVENT_TYPES[kind]} ({own[kind]:,})" for kind in kinds],
        [rounded([100 * n[kind] / n.total() for kind in kinds], 1) for n in (own, every)],
        [True] * len(kinds),
        "Share of the events (%)",
        100,
    )


def heaviness_chart(findings: Findings, finding: Finding) -> Bars | None:
    """How strongly its members go together in each dataset that can tell."""
    names = findings.study.names
    active = np.isin(np.arange(len(names)), finding.core.datasets)
    order = np.lexsort((-finding.lighter_layer, ~active))
    if not len(order := order[np.isfinite(finding.lighter_layer[order])][:_BARS]):
        return None
    return Bars(
        f"{finding.name}: heaviness by dataset",
        f"In {share(len(order), len(names), 'dataset')}, "
        + ("all active. " if active[order].all() else "the active ones first and in bold. ")
        + heaviness_note(finding.kind)
        + " The dashed line is the threshold." * (not finding.kind.layer),
        [Key(f"{MEMBERS[layer]}s", LAYER_COLOURS[layer]) for layer in finding.heaviness],
        [names[k] for k in order],
        [rounded(values[order]) for values in finding.heaviness.values()],
        active[order].tolist(),
        "Heaviness",
        1,
        None if finding.kind.layer else findings.config["mining"]["min_heaviness"],
    )


def network_chart(findings: Findings, finding: Finding) -> Diagram | None:
    """Each layer's members in a column, with their heaviest edges."""
    if findings.scored:
        return None
    shown = _shown_members(findings, finding)
    columns, counts = [], []
    edges: list[tuple[int, int, int, int, float | None]] = []
    for place, (layer, members) in enumerate(shown.items()):
        labels, signs = _labels(findings, layer, members), members.signs
        nodes = [
            Label(label, LAYER_COLOURS[layer], filled=sign > 0)
            for label, sign in zip(labels, signs.tolist(), strict=True)
        ]
        columns.append(Column(f"{MEMBERS[layer].capitalize()}s", nodes))
        pairs, weights = findings.edges(finding, layer, members.nodes)
        signed = rounded((weights * signs[pairs].prod(axis=1))[:_EDGES])
        edges += [
            (place, a, place, b, w) for (a, b), w in zip(pairs.tolist(), signed, strict=False)
        ]
        counts.append((len(signed), len(pairs)))
    keys = [Key("rise together", TOGETHER, "line"), Key("opposed", OPPOSED, "line")]
    if len(shown) > 1:
        places = {node: place for place, node in enumerate(shown["genes"].nodes)}
        hosts = findings.hosts[shown["exons"].nodes]
        edges += [(0, places[host], 1, b, None) for b, host in enumerate(hosts) if host in places]
        keys.append(Key("host gene", "#555555", "dashes"))
    n_drawn, n_heavy = np.sum(counts, axis=0).tolist()
    least = findings.config["mining"]["min_heaviness"]
    drawn = (
        counted(n_drawn, "edge")
        if finding.kind.layer
        else f"{share(n_drawn, n_heavy, 'edge')} that reach {least:g}"
    )
    return Diagram(
        f"{finding.name}: network",
        f"{_member_share(finding, shown)}, and the heaviest {drawn}. Weights are means over the "
        "active datasets. Open members fall as filled ones rise." + _type_note(findings, shown),
        keys,
        columns,
        edges,
    )


def _shown_members(findings: Findings, finding: Finding) -> dict[str, Members]:
    """The best, with those of one sign together. A family's events follow their hosts."""
    limit, layers = findings.config["report"]["drawn_members"], finding.core.layers
    first, members = next(iter(layers.items()))
    best = members.take(np.arange(len(members.nodes))[:limit])
    shown = {first: best.take(np.argsort(-best.signs, kind="stable"))}
    if len(layers) > 1:
        exons, hosts = layers["exons"], findings.hosts
        places = {node: place for place, node in enumerate(shown["genes"].nodes)}
        beside = np.array([places.get(host, limit) for host in hosts[exons.nodes]])
        kept = np.argsort(beside == limit, kind="stable")[:limit]
        shown["exons"] = exons.take(kept[np.argsort(beside[kept], kind="stable")])
    return shown


def _labels(findings: Findings, layer: str, members: Members) -> list[str]:
    """A finding has one event of a host, so its type says enough, and ids are long."""
    if layer == "genes":
        return findings.labels["genes"][members.nodes].tolist()
    hosts = findings.labels["genes"][findings.hosts[members.nodes]]
    return [
        f"{host} {kind}" for host, kind in zip(hosts, findings.types[members.nodes], strict=True)
    ]


def _type_note(findings: Findings, shown: dict[str, Members]) -> str:
    if "exons" not in shown:
        return ""
    present = set(findings.types[shown["exons"].nodes])
    types = [f"{key}, {name}" for key, name in EVENT_TYPES.items() if key in present - {"other"}]
    return " Events are named by host gene and type" + f" ({'; '.join(types)})" * bool(types) + "."


def _member_share(finding: Finding, shown: dict[str, Members]) -> str:
    sizes = [(len(m.nodes), len(finding.core.layers[x].nodes), x) for x, m in shown.items()]
    shares = " and ".join(share(drawn, size, MEMBERS[layer]) for drawn, size, layer in sizes)
    return f"The best {shares}" if any(a < b for a, b, _ in sizes) else f"All {shares}"


def drawn_datasets(findings: Findings, finding: Finding) -> list[int]:
    active = _drawable(findings, finding)
    heaviest = active[np.argsort(-finding.lighter_layer[active], kind="stable")]
    return heaviest[: findings.config["report"]["drawn_datasets"]].tolist()


def dataset_share(findings: Findings, finding: Finding) -> str:
    drawn, active = len(drawn_datasets(findings, finding)), len(_drawable(findings, finding))
    noun = "dataset" if findings.scored else "active dataset"
    return f"the {'heaviest ' * (drawn < active)}{share(drawn, active, noun)}"


def _drawable(findings: Findings, finding: Finding) -> NDArray[np.intp]:
    """New datasets are drawn also where it is not active."""
    return (
        np.array(findings.study.serving(finding.kind)) if findings.scored else finding.core.datasets
    )


def thinned(order: NDArray, limit: int) -> NDArray:
    if len(order) <= limit:
        return order
    return order[np.linspace(0, len(order) - 1, limit).round().astype(int)]


def trait_tracks(
    findings: Findings, finding: Finding, samples: NDArray
) -> tuple[list[Strip], list[Scale]]:
    """The traits that go best with it, among those that the drawn `samples` have."""
    traits = findings.sample_traits
    strips: list[Strip] = []
    scales: list[Scale] = []
    tested = [
        test["trait"] + ending
        for test in finding.claims + finding.traits
        for ending in (("_time", "_event") if test["test"] == "survival" else ("",))
    ]
    for name in dict.fromkeys([*tested, *traits]):
        values = traits[name][samples]
        if is_continuous(values):
            scale = Scale(name, PURPLES, np.nanmin(values).item(), np.nanmax(values).item())
            codes = values.astype(float)
        else:
            levels, codes = findings.remembered(levels_of, name, len(CATEGORIES))
            scale, codes = Scale(name, CATEGORIES[: len(levels)], levels=levels), codes[samples]
        if np.isnan(codes).all():
            continue
        scales.append(scale)
        strips.append(
            Strip("" if strips else "Traits", [name], scale.cells(codes[None]), len(scales))
        )
        if len(strips) == _TRACKS:
            break
    return strips, scales
