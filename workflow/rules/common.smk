import os
import re
import sys
import time
from functools import cache
from pathlib import Path

HOME = Path(str(workflow.current_basedir)).resolve().parents[1]
SCRIPTS = HOME / "scripts"
ENVIRONMENT = str(HOME / "envs" / "cospex.yaml")

# A checkout runs its own library, whether or not one is installed.
if (HOME / "lib").is_dir():
    sys.path.insert(0, str(HOME / "lib"))
    search_path = filter(None, [str(HOME / "lib"), os.getenv("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(search_path))

from cospex.config import complete, read_config
from cospex.config.addresses import without_credentials
from cospex.kinds import kinds_of
from cospex.paths import CONFIG_FILE, DOWNLOADS, EXAMPLE_FOLDER, ResultPaths, file_key
from cospex.runtime.logs import closing_words, failures, notes, plain_errors
from cospex.runtime.machine import require_address_space

STARTED = time.time()
IS_MODULE = workflow.modifier.skip_configfile
# Snakemake logs its command line, where --config may give an address.
sys.argv = without_credentials(sys.argv)

with plain_errors():
    require_address_space()
    # As a module of another workflow, cospex is handed its config.
    if not IS_MODULE:
        read_config(".")

    configfile: CONFIG_FILE

    SETTINGS = complete(config)


# Snakemake copies `config` into each job's script file, which outlasts a kill.
config = without_credentials(config)

PATHS = ResultPaths(SETTINGS["results"])


def without(settings, *keys):
    return {key: value for key, value in settings.items() if key not in keys}


def adaptor(name):
    return str(SCRIPTS / f"{name}.py")
