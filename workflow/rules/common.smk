import os
import sys
import time
from pathlib import Path

HOME = Path(str(workflow.current_basedir)).resolve().parents[1]
SCRIPTS = HOME / "scripts"
ENVIRONMENT = str(HOME / "envs" / "cospex.yaml")

# A checkout runs its own library, whether or not one is installed.
if (HOME / "lib").is_dir():
    sys.path.insert(0, str(HOME / "lib"))
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(HOME / "lib"), os.environ.get("PYTHONPATH")])
    )

from cospex.config import complete, read_config
from cospex.job import closing_words, failures, plain_errors
from cospex.paths import CONFIG_FILE, NETWORK_FILE, STUDY_FILE, file_key, source_hash

STARTED = time.time()

with plain_errors():
    # As a module of another workflow, cospex is handed its config.
    if not workflow.modifier.skip_configfile:
        read_config(".")

    configfile: CONFIG_FILE

    SETTINGS = complete(config)


def adaptor(name):
    return str(SCRIPTS / f"{name}.py")
