import shutil

from studies import run


def test_new_traits_rerun_their_own_job_and_no_search(example_study, tmp_path):
    study = shutil.copytree(example_study, tmp_path / "study")
    (study / "traits.tsv").write_text("sample\tdataset\ttrait_age\ns001\tsimulated_000\t50\n")
    plan = run(study, "regulators", "--dry-run", "--config", "samples=traits.tsv")
    rules = {
        line.split()[1] for line in plan.splitlines() if line.startswith(("rule ", "localrule "))
    }
    assert rules == {"relate_traits:", "regulators:", "checksum_sheets:"}
