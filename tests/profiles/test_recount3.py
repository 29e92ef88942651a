"""Studies of recount3, from a simulated mirror."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from mirror_server import serving
from profiles.indexed import index
from readers.public import FORMATS, needs_public
from studies import run

import cospex
from cospex.associations.sample_traits import match_traits
from cospex.cli import main
from cospex.config import complete, defaults, load_config
from cospex.errors import InputError
from cospex.notebook import scored
from cospex.profiles.inputs import require_inputs
from cospex.profiles.recount3 import download_study
from cospex.readers.recount3.fetch import fetch
from cospex.readers.recount3.layout import Mirror, named_study
from cospex.readers.recount3.runs import read_runs
from cospex.readers.references import download
from cospex.readers.samples_sheet import read_samples
from cospex.simulate.example import write_simulation
from cospex.simulate.modules import Design
from cospex.simulate.recount3 import SimulatedMirror

DESIGN = Design(
    60, 80, 1, samples=(16, 16, 16), modules=1, sizes=(8, 8), recurrences=(1,), decoys=0
)
SAMPLES = [f"SRS{k:05d}" for k in range(16)]
MATRIX = Mirror("human", "").study("SRP000001")["MM"]


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """SRP000002 has the samples of SRP000001 again, and SRP000003 has only four."""
    home = tmp_path_factory.mktemp("recount3")
    write_simulation(DESIGN, 1, home)
    tpm = pd.read_csv(home / "simulated_000.tsv", sep="\t", index_col=0).set_axis(SAMPLES, axis=1)
    tpm.to_csv(home / "tpm.csv")
    mirror = SimulatedMirror(home / "mirror", home / "genes.gtf")
    first = {
        sample: f'Cell Type;;{["=A1", "b"][k % 2]}|age;;{k or "NA"}|donor;;{k // 2}|title;;"{k}'
        f"|dose;;{k % 3 or 'high'}|x_time;;{k}|x_event;;{k % 3}|sample;;{k % 2}|lab;;one"
        f"|ENA-LAST-UPDATE;;{k % 2}"
        for k, sample in enumerate(SAMPLES)
    }
    mirror.add_study("SRP000001", tpm, 2e6, first)
    mirror.add_study("SRP000002", tpm, 2e6, {s: f"age;;{k % 2} y" for k, s in enumerate(SAMPLES)})
    mirror.add_study("SRP000003", tpm[SAMPLES[:4]], 2e6)
    return home


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "WAIT_SECONDS", (0, 0))
    monkeypatch.setattr(download, "STALL_SECONDS", 0.3)


def read(root, *accessions, **settings):
    Path("sheet.csv").write_text("dataset,recount3\n" + "".join(f"{a},{a}\n" for a in accessions))
    settings["recount3"] = {"root": str(root), **settings.get("recount3", {})}
    study = index("sheet.csv", **settings).study
    inputs = require_inputs(complete({"datasets": "sheet.csv", **settings}))
    sheet = read_samples(settings["samples"]) if "samples" in settings else None
    return study, match_traits(study, sheet, inputs.recount3)


def test_a_study_has_the_values_of_its_transcripts(folder, simulated, caplog):
    (ours,) = read(simulated / "mirror", "srp000001")[0].datasets
    Path("own.csv").write_text(f"dataset,transcripts\nd,{simulated}/tpm.csv\n")
    (theirs,) = index("own.csv", annotation=f"{simulated}/genes.gtf").study.datasets
    assert ours.samples == theirs.samples == tuple(SAMPLES)
    np.testing.assert_allclose(ours.expression, theirs.expression, atol=0.15)
    assert np.abs(ours.inclusion - theirs.inclusion).mean() < 0.01
    assert set(ours.quality["qc_mapped_reads"]) == {2e7}
    assert "16 samples from 19 runs (runs left out: 1 shallow, 1 single-cell)" in caplog.text


def test_attributes_that_vary_are_traits_and_shared_samples_make_a_group(folder, simulated):
    study, traits = read(simulated / "mirror", "SRP000001", "SRP000002")
    assert len(set(study.groups)) == 1
    assert set(traits.values) == {
        *("age", "age_text", "cell_type", "dose", "sample_attribute", "x_time", "x_event_attribute")
    }
    np.testing.assert_array_equal(traits.values["age"][:17], [np.nan, *range(1, 16), np.nan])
    assert traits.values["cell_type"][:2].tolist() == ["=A1", "b"]
    assert traits.subjects[:4].tolist() == [0, 0, 1, 1]
    assert all((design == 1).all() for design in traits.designs)


def test_the_samples_sheet_splits_excludes_and_overrides(folder, simulated):
    rows = [f"{s},{'ab'[k // 8]},{'yes' * (k == 0)},{-k},{k % 2}" for k, s in enumerate(SAMPLES)]
    rows = ["sample,dataset,exclude,trait_age,qc_intronic_percent", *rows, "SRP000001_cell,b,,0,0"]
    Path("samples.csv").write_text("\n".join(rows))
    study, traits = read(simulated / "mirror", "SRP000001", samples="samples.csv")
    assert [list(own.samples) for own in study.datasets] == [SAMPLES[1:8], SAMPLES[8:]]
    assert traits.values["age"].tolist() == list(range(-1, -16, -1))
    assert "cell_type" in traits.values
    assert set(study.datasets[0].quality["qc_intronic_percent"]) == {0, 1}


def test_a_column_of_the_sheet_overrides_only_where_it_has_values(folder, simulated):
    rows = [f"{s},SRP000002,{100 + k},{k}" for k, s in enumerate(SAMPLES)]
    Path("samples.csv").write_text("\n".join(["sample,dataset,trait_age,qc_mapped_reads", *rows]))
    study, traits = read(simulated / "mirror", "SRP000001", "SRP000002", samples="samples.csv")
    assert traits.values["age"].dropna().tolist() == list(range(100, 116))
    assert traits.values["age_recount3"].dropna().tolist() == list(range(1, 16))
    assert [own.quality["qc_mapped_reads"].max() for own in study.datasets] == [2e7, 15]


def test_a_run_in_the_samples_sheet_is_told_its_sample(folder, simulated):
    study = named_study("SRP000001", defaults("recount3") | {"root": str(simulated / "mirror")})
    run, sample = read_runs(study).kept[["run", "sample"]].iloc[3]
    Path("samples.csv").write_text(f"sample,exclude\n{run},yes\n")
    with pytest.raises(InputError, match=f"`{run}` is a run .* Name its sample, `{sample}`"):
        read(simulated / "mirror", "SRP000001", samples="samples.csv")


def test_a_study_needs_neither_its_optional_tables_nor_utf8_nor_a_name(folder, simulated, quick):
    root, places = (
        shutil.copytree(simulated / "mirror", "m"),
        Mirror("human", "").study("SRP000001"),
    )
    for role in ("quality", "predictions"):
        Path(root, places[role]).unlink()
    runs = Path(root, places["runs"])
    runs.write_bytes(gzip.compress(gzip.decompress(runs.read_bytes()).replace(b";;one", b";;\xb5")))
    Path("sheet.csv").write_text("recount3\nSRP000001\n")
    (dataset,) = index("sheet.csv", recount3={"root": "m"}).study.datasets
    assert (dataset.name, len(dataset.samples)) == ("SRP000001", 18)
    with serving(Path(root).absolute()) as served:
        section = defaults("recount3") | {"root": served.address, "cache": "cache"}
        study = named_study("SRP000001", section)
        download_study(Mirror.of(section), study)
    assert len(read_runs(study).kept) == 19
    with pytest.raises(InputError, match="recount3.root: typo does not exist"):
        index("sheet.csv", recount3={"root": "typo"})


def test_score_fetches_a_study_and_tests_its_attributes(folder, simulated, quick, monkeypatch):
    genes = read(simulated / "mirror", "SRP000001")[0].nodes.genes["id"][:10]
    with serving(simulated / "mirror") as served:
        section = {"root": served.address, "cache": "cache"}
        own = pd.DataFrame({"family": "set", "id": genes})
        monkeypatch.setattr(scored, "complete", lambda c: complete(c | {"recount3": section}))
        found = cospex.score(own, "sheet.csv", draws=20)
    assert {"age", "cell_type"} <= set(found.traits["trait"]) and not Path("results").exists()


def as_project(simulated, accession, describe):
    """SRP000001 as a project of GTEx or TCGA, whose metadata `describe` each sample by number."""
    root = shutil.copytree(simulated / "mirror", "mirror")
    old = named_study("SRP000001", defaults("recount3") | {"root": root})
    for role, place in Mirror("human", root).study(accession).items():
        Path(root, place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(old["files"][role], Path(root, place))
    runs = pd.read_csv(old["files"]["runs"], sep="\t", usecols=range(3), quoting=3)[:-2]
    described = pd.DataFrame([describe(SAMPLES.index(name)) for name in runs.pop("sample_acc")])
    table = Path(root, Mirror("human", root).study(accession)["runs"])
    runs.join(described).to_csv(table, sep="\t", index=False)
    return read(root, accession)


def test_gtex(folder, simulated):
    def describe(k):
        row = {"SUBJID": f"GTEX-{k // 2}", "SAMPID": f"GTEX-{k // 2}-{k:02d}", "SEX": 1 + k // 8}
        return row | {"AGE": f"{2 + k // 4}0-x", "SMRIN": k, "SMAFRZE": "EXCLUDE" * (k == 15)}

    study, traits = as_project(simulated, "LIVER", describe)
    assert study.datasets[0].quality["qc_rin"].tolist() == list(range(15))
    last = traits.table.iloc[-1]
    assert last[["subject", "sex", "age"]].tolist() == ["GTEX-7", "female", 55]


def test_tcga(folder, simulated):
    def describe(k):
        case = {"vital_status": ["alive", "dead"][k % 2], "days_to_last_follow_up": k}
        case["days_to_death"] = 100 + k if k % 2 else "NA"
        barcode = f"TCGA-AA-{k:04d}-{'11' if k > 13 else '01'}A-11R-A29S-07"
        return {"tcga_barcode": barcode} | {f"gdc_cases.diagnoses.{n}": v for n, v in case.items()}

    _, traits = as_project(simulated, "BRCA", describe)
    assert len(traits.table) == 14
    assert traits.values[["os_time", "os_event"]][:2].to_numpy().tolist() == [[0, 0], [101, 1]]


@needs_public
def test_real_metadata():
    section = defaults("recount3") | {"root": str(FORMATS / "junctions/recount3")}
    runs = read_runs(named_study("DRP004088", section))
    assert runs.kept["sample"].tolist() == ["DRS059740", "DRS059741"]
    assert runs.attributes["cell_line"].tolist() == ["EBV-negative Akata", "EBV-positive Akata"]
    assert runs.quality.iloc[0].round(2).tolist() == [54.94, 6.55, 0.25, 42816530]
    assert str(read_runs(named_study("SRP014565", section))) == "1 sample from 1 run"


@pytest.mark.parametrize("fault", ["cut", "cut silently", "stall", "mute", "html", "text", "busy"])
def test_a_faulty_download_is_tried_again(simulated, tmp_path, quick, fault):
    with serving(simulated / "mirror") as served:
        served.faults = {"MM.gz": [fault]}
        path = fetch(Mirror("human", served.address, str(tmp_path)), MATRIX)
    assert path.read_bytes() == (simulated / "mirror" / MATRIX).read_bytes()
    assert len(served.asked) == 2


@pytest.mark.parametrize("then", ["", "no ranges"])
def test_a_refused_download_leaves_no_file_and_the_next_goes_on(tmp_path, quick, then):
    whole = gzip.compress(np.random.default_rng(1).bytes(100_000))
    (tmp_path / "a.gz").write_bytes(whole)
    with serving(tmp_path) as served:
        mirror = Mirror("human", served.address.replace("//", "//me:SECRET@"), str(tmp_path))
        for faults, cause in ((["html"] * 3, "HTML page"), (["cut", *["busy"] * 3], "503")):
            served.faults = {"a.gz": faults}
            with pytest.raises(InputError, match=cause) as refusal:
                fetch(mirror, "a.gz")
            assert not mirror.cached("a.gz").exists() and "SECRET" not in str(refusal.value)
        served.faults = {"a.gz": [then]}
        assert fetch(mirror, "a.gz").read_bytes() == whole and served.asked[-1][2] > 40_000
    assert fetch(mirror, "a.gz").read_bytes() == whole


def start(root, *accessions):
    assert CliRunner().invoke(main, ["init", "s", "--recount3", *accessions]).exit_code == 0
    config = yaml.safe_load(Path("s/config/config.yaml").read_text())
    config["recount3"] = {"root": root, "cache": str(Path("cache").absolute())}
    Path("s/config/config.yaml").write_text(yaml.safe_dump(config))


def test_check_tells_the_size_and_each_problem_and_fetches_no_counts(folder, simulated, quick):
    with serving(simulated / "mirror") as served:
        start(served.address, "SRP000001,SRP000003", "SRP000009")
        done = CliRunner().invoke(main, ["check", "s"])
    files = [*simulated.glob("mirror/*/ann*/*/*"), *simulated.glob("mirror/*/*/*/[gj]*/01/*/*")]
    size = sum(file.stat().st_size for file in files)
    assert done.exit_code == 1 and f"Download: {size / 1e3:.1f} kB" in done.output
    assert "SRP000003 is too small: it has 4 samples" in done.output
    assert "has no human study `SRP000009`" in done.output and "no retained introns" in done.output
    assert all(".MD." in name for method, name, _ in served.asked if method == "GET")
    said = CliRunner().invoke(main, ["check", "s"]).output
    assert said.count("the server cannot be reached") == 1


@pytest.mark.parametrize("name", ["GSE52778", "../SRP1", "SRP1{x}"])
def test_init_refuses_what_is_no_accession(folder, name):
    done = CliRunner().invoke(main, ["init", "s", "--recount3", "SRP1", name])
    assert "is no study of recount3" in str(done.exception) and not Path("s").exists()


def test_init_names_the_organism_and_no_annotation(folder):
    CliRunner().invoke(main, ["init", "s", "--recount3", "srp1", "--organism", "mouse"])
    config = load_config("s")
    assert config["recount3"]["organism"] == "mouse" and "annotation" not in config
    assert config["references"]["taxon"] == 10090
    assert Path("s/config/datasets.tsv").read_text() == "dataset\trecount3\nSRP1\tSRP1\n"


def test_the_workflow_downloads_and_keeps_no_credentials(folder, simulated, quick):
    with serving(simulated / "mirror") as served:
        start(served.address.replace("//", "//me:SECRET@") + "?token=SECRET", "SRP000001")
        said = run("s", "results/profiles/runs.tsv")
    runs = pd.read_csv("s/results/profiles/runs.tsv", sep="\t")
    assert runs["left_out"].value_counts().to_dict() == {"shallow": 1, "single-cell": 1}
    assert len(list(Path("s/results/downloads").rglob("*.gz"))) == 7
    Path("s/config/config.yaml").unlink()
    written = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    assert "SECRET" not in said and b"SECRET" not in written


def test_genes_alone_need_no_junction_counts(folder, simulated, quick):
    with serving(simulated / "mirror") as served:
        start(served.address, "SRP000001")
        config = yaml.safe_load(Path("s/config/config.yaml").read_text())
        config["network"] = {"layers": "genes"}
        Path("s/config/config.yaml").write_text(yaml.safe_dump(config))
        CliRunner().invoke(main, ["check", "s"])
        run("s", "results/profiles/runs.tsv", "results/profiles/study.npz")
    assert not [name for _, name, _ in served.asked if name.endswith(("MM.gz", "RR.gz"))]
    loaded = cospex.load("s")
    assert len(loaded.study.datasets[0].samples) == 16 and len(loaded.study.nodes.genes) == 60
    written = pd.read_csv("s/results/profiles/runs.tsv", sep="\t")
    assert loaded.profiles["runs"]["run"].tolist() == written["run"].tolist()
