import pytest
from studies import cospex, run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Tests that share a finished run go to one worker, so that it is made once.
    for item in items:
        for fixture in {"example_study", "undisturbed"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(fixture))


@pytest.fixture(scope="session")
def example_study(tmp_path_factory):
    """A finished run of the built-in example, with all targets. Tests must not change it."""
    study = tmp_path_factory.mktemp("example") / "my study"
    cospex("init", study, "--example").check_returncode()
    run(study)
    return study
