import pytest
from studies import cospex, run


@pytest.fixture(scope="session")
def example_study(tmp_path_factory):
    """A finished run of the built-in example, with all targets. Tests must not change it."""
    study = tmp_path_factory.mktemp("example") / "my study"
    cospex("init", study, "--example").check_returncode()
    run(study)
    return study
