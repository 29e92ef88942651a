"""Get a run: by searching a study in memory, or from a finished folder."""

import sys
from collections.abc import Mapping
from contextlib import chdir
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from cospex.associations.candidates import find_candidates
from cospex.associations.pipeline import associate
from cospex.associations.sample_traits import match_traits
from cospex.config import study_config
from cospex.enrichment.checkup import lay_references
from cospex.enrichment.pipeline import enrich
from cospex.enrichment.plan import Plan, make_plan
from cospex.errors import InputError
from cospex.kinds import FAMILIES, kinds_of
from cospex.mining.pipeline import mine
from cospex.mining.results import Results
from cospex.networks.build import build_networks, layer_names
from cospex.notebook.arguments import Tables
from cospex.notebook.loaded import SEARCH_SETTINGS, LoadedStudy, load, with_settings
from cospex.notebook.result import Run
from cospex.paths import DOWNLOADS
from cospex.profiles.changed_inputs import staleness
from cospex.profiles.cohorts import describe_cohorts, unsearched
from cospex.profiles.inputs import require_inputs
from cospex.profiles.steps import TABLES
from cospex.query.answer import search_settings
from cospex.query.diagnostics import diagnose
from cospex.query.networks import whole_networks
from cospex.readers.recount3.layout import Recount3Study
from cospex.readers.table import missing_file
from cospex.report.findings import Findings
from cospex.report.reading import read_findings
from cospex.report.wording import plural
from cospex.runtime.files import read_result
from cospex.runtime.freshness import (
    find_results,
    later_tables,
    mined_tables,
    of_earlier_run,
    require_whole,
)
from cospex.runtime.settings import run_config
from cospex.runtime.workers import in_order

_PROFILE_TEXT = [
    *("id", "symbol", "host", "chrom", "strand", "band", "event", "type", "layer", "reason"),
    *("dataset", "format", "group", "sample", "other_dataset", "other_sample", "left_out"),
]


def find(
    study: LoadedStudy | str | Path, *, cores: int = 1, progress: bool = True, **settings: Any
) -> Run:
    """Find families and programmes, with their terms, regulators, links and traits.

    `study` is from `load`, or a folder. The tables are the workflow's, and nothing is written.
    `settings` are sections of the config, such as `references`. With `progress`, each stage is
    named as it starts.
    """
    loaded = study if isinstance(study, LoadedStudy) else load(_folder(study))
    config, whole = with_settings(loaded.config, settings, SEARCH_SETTINGS), loaded.study
    kinds, stages = kinds_of(layer_names(whole.nodes)), count(1)
    require_cores(cores)

    def tell(line: str) -> None:
        if progress:
            print(line, file=sys.stderr, flush=True)

    def begin(stage: str) -> None:
        tell(f"[{next(stages)}/{len(kinds) + 5}] {stage}")

    # First all that can be refused.
    begin("References and traits")
    if futile := unsearched(whole, kinds, config):
        print(futile, file=sys.stderr)
    if cohorts := describe_cohorts(whole, kinds, config):
        tell(cohorts)
    with chdir(loaded.folder):
        recount3 = _recount3_studies(loaded)
        traits = (
            match_traits(whole, loaded.samples, recount3) if loaded.samples or recount3 else None
        )
        for note in traits.notes if traits else ():
            tell(note)
        plan = _plan(config, whole.nodes.exons.empty)
        laid = lay_references(list(plan.analyses.values()), whole.nodes)
        candidates = find_candidates(config["references"], whole.nodes.genes)
    begin("Networks")
    networks, results = build_networks(whole, config["network"], cores=cores), {}
    for kind in kinds:
        begin(plural(kind).capitalize())
        results[kind] = mine(whole, config, kind, cores, networks)
    begin("Enrichment")
    with in_order(
        lambda kind: enrich(laid, plan.skipped, whole.nodes, kind, results[kind], config),
        kinds,
        cores,
    ) as tested:
        enrichment = dict(zip(kinds, tested, strict=True))
    begin("Regulators, links and traits")
    associations = associate(whole, results, candidates, traits, enrichment)
    begin("Diagnostics")
    diagnostics = diagnose(whole_networks(whole, networks), search_settings({}), config["seed"])
    findings = Findings(whole, config, results, enrichment, associations, networks, diagnostics)
    return Run(replace(loaded, config=config), findings)


def open_run(study: str | Path, results: str | Path | None = None) -> Run:
    """Read a study folder's finished run, also of an earlier release. Nothing is written.

    `results` stands for the config's folder of results. What the latest run did not make has no
    rows.
    """
    folder = _folder(study)
    paths = find_results(folder, results)
    tables = mined_tables(folder, paths) or [paths.table("families")]
    tables += sorted({str(Path(table).with_name("families.tsv")) for table in tables})
    require_whole(folder, paths, [paths.study, *tables, *later_tables(folder, paths)], "families")
    if warning := staleness(folder, paths):
        print(warning, file=sys.stderr)
    earlier, config = of_earlier_run(folder, paths), run_config(folder, paths)
    if earlier(paths.table("families")):  # Its job wrote the settings too.
        config = study_config(folder) | {"results": paths.folder}
    findings = read_findings(folder, config, earlier)
    files = {name: folder / paths.table(f"profiles/{name}") for name in (*TABLES, "runs")}
    profiles = {name: read_result(f, _PROFILE_TEXT) for name, f in files.items() if f.is_file()}
    return Run(LoadedStudy(findings.study, findings.config, folder, None, profiles), findings)


def find_families(
    expression: Tables,
    inclusion: Tables | None = None,
    hosts: Mapping[str, str] | None = None,
    *,
    cores: int = 1,
    **options: Any,
) -> Results:
    """The coupled families' tables alone, from the arguments of `load`.

    Without `inclusion`, the families are of genes only.
    """
    require_cores(cores)
    loaded = load(expression, inclusion, hosts, **options)
    networks = build_networks(loaded.study, loaded.config["network"], cores=cores)
    return mine(loaded.study, loaded.config, FAMILIES, cores, networks)


def _folder(study: Any) -> Path:
    if not isinstance(study, str | Path):
        raise InputError(
            f"A {type(study).__name__} is no study. Give a study folder, or pass tables "
            "through `cospex.load` first."
        )
    return Path(study).expanduser().absolute()


def require_cores(cores: int) -> None:
    if not isinstance(cores, int) or cores < 1:
        raise InputError(f"`cores` is {cores!r}. Give a whole number from 1.")


def _recount3_studies(loaded: LoadedStudy) -> dict[str, Recount3Study]:
    """Of the study in the working directory."""
    datasets = loaded.profiles.get("datasets")
    if datasets is None or not (datasets["format"] == "recount3").any():
        return {}
    return require_inputs(loaded.config).recount3


def _plan(config: Mapping[str, Any], genes_only: bool) -> Plan:
    annotation = config.get("annotation", "")
    plan = make_plan(config["references"], config["enrichment"], not genes_only, annotation)
    for name, address in plan.downloads.items():
        if not Path(DOWNLOADS, name).is_file():
            raise InputError(
                f"{address} has not been fetched, and only `cospex run` downloads. Save the "
                "file, and give its path."
            )
    for path in plan.inputs:
        if not Path(path).is_file():
            raise missing_file(path)
    return plan
