"""Read all of a study's references, and collect what is wrong."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cospex.config import Config
from cospex.config.addresses import local_path
from cospex.enrichment import loading
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.knockdown_targets import match_targets
from cospex.enrichment.plan import MOTIFS, Analysis, addresses, make_plan
from cospex.enrichment.protein_paths import match_factors
from cospex.enrichment.reference_store import LaidReferences
from cospex.errors import InputError, noting
from cospex.paths import DOWNLOADS
from cospex.profiles.study import Nodes
from cospex.readers.references.download import check_address
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.gene_table import read_gene_table
from cospex.readers.references.genome import first_chromosome
from cospex.readers.references.go import read_annotations, read_ontology
from cospex.readers.references.interactions import read_interactions
from cospex.readers.references.peaks import read_peaks
from cospex.readers.table import missing_file


@dataclass(frozen=True)
class ReferenceCheckup:
    """`skipped` has the reason by reference, and `unfetched` the addresses that were not read."""

    problems: list[str]
    skipped: dict[str, str]
    unfetched: list[str]


def check_references(config: Config, nodes: Nodes | None) -> ReferenceCheckup:
    """For the study in the working directory. Nothing is written or downloaded.

    Without `nodes` the files are still parsed, but not compared with the study.
    """
    references, problems = config["references"], list[str]()
    has_exons = nodes is None or not nodes.exons.empty
    try:
        plan = make_plan(references, config["enrichment"], has_exons, config.get("annotation", ""))
    except InputError as problem:
        return ReferenceCheckup([str(problem)], {}, [])
    for name in plan.downloads:
        with noting(problems):
            check_address(addresses(references)[name])
    gene_ids = local_path(references.get("gene_ids", ""))
    absent = [path for path in sorted({*plan.inputs, gene_ids} - {""}) if not Path(path).is_file()]
    unfetched = {f"{DOWNLOADS}/{name}": shown for name, shown in plan.downloads.items()}
    if not config["example"]:  # Its first run simulates the references.
        problems += [str(missing_file(path)) for path in absent if path not in unfetched]
    problems += _read(
        list(plan.analyses.values()), gene_ids, references["taxon"], nodes, absent, scan=False
    )[1]
    waiting = [unfetched[path] for path in absent if path in unfetched]
    return ReferenceCheckup(list(dict.fromkeys(problems)), plan.skipped, waiting)


def lay_references(analyses: Sequence[Analysis], nodes: Nodes) -> LaidReferences:
    """Read each file once, for a whole study's `nodes`, and raise all problems at once."""
    if not analyses:
        return LaidReferences()
    laid, problems = _read(analyses, analyses[0].gene_ids, analyses[0].taxon, nodes, (), scan=True)
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    return laid


def _read(
    analyses: Sequence[Analysis],
    gene_ids: str,
    taxon: int,
    nodes: Nodes | None,
    absent: Collection[str],
    scan: bool,
) -> tuple[LaidReferences, list[str]]:
    """What could be laid, and the problems. Without the slow `scan`, motifs are only checked."""
    problems: list[str] = []
    index, network, references = None, None, {}
    sequences, targets, motifs = None, None, {}
    if gene_ids not in absent:
        with noting(problems):
            table = read_gene_table(gene_ids, taxon) if gene_ids else []
            index = GeneIndex(nodes.genes, table) if nodes else None
    # The plan has the interactions after the references of their factors.
    terms: dict[str, list[Term]] = {}
    with_factors = [each.name for each in analyses if each.name in ("tf_targets", *MOTIFS)]
    for analysis in analyses:
        with noting(problems):
            if not (nodes and index) or any(path in absent for path in analysis.inputs):
                _parse(analysis, absent)
            elif analysis.name == "interactions":
                network = loading.load_network(analysis, index)
                if terms.keys() >= set(with_factors):
                    bound = [term for name in with_factors for term in terms[name]]
                    min_rate = analysis.settings["min_match_rate"]
                    match_factors(network, analysis.files[""], bound, min_rate)
            elif analysis.name == "words":
                sequences = loading.load_sequences(analysis, nodes, glance=not scan)
            elif analysis.name == "splicing_targets":
                min_rate = analysis.settings["min_match_rate"]
                targets = match_targets(loading.load_knockdowns(analysis), nodes, index, min_rate)
            else:
                if analysis.name in MOTIFS:
                    motifs[analysis.name] = loading.named_motifs(analysis, index)
                if scan or analysis.name not in MOTIFS:
                    references[analysis.name] = loading.load_reference(analysis, nodes, index)
                    terms[analysis.name] = references[analysis.name].terms
                else:
                    loading.check_motif_genome(analysis, nodes, glance=True)
                    terms[analysis.name] = [motif.term for motif in motifs[analysis.name]]
    rna_motifs = motifs.get("splicing_motifs", ())
    return LaidReferences(references, network, sequences, rna_motifs, targets), problems


def _parse(analysis: Analysis, absent: Collection[str]) -> None:
    """Read those of its files that are there, each by itself."""
    for role, path in analysis.files.items():
        if path in absent:
            continue
        if analysis.name == "go" and role == "ontology":
            read_ontology(path)
        elif analysis.name == "go":
            read_annotations(path, analysis.taxon)
        elif analysis.name in (*MOTIFS, "words"):
            if role == "genome":
                first_chromosome(path)
            elif not role:
                loading.load_motifs(analysis)
        elif analysis.name == "splicing_targets":
            loading.load_knockdowns(replace(analysis, files={role: path}))
        elif analysis.name == "interactions":
            read_interactions(path, analysis.taxon)
        elif loading.is_peaks(analysis):
            read_peaks(path, role or None)
        else:
            loading.load_gene_sets(analysis)
