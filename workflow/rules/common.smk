import os
import sys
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

from cospex.config import complete, load_config
from cospex.paths import NETWORK_FILE, STUDY_FILE, file_key, source_hash


configfile: "config/config.yaml"


SETTINGS = complete(config)


def adaptor(name):
    return str(SCRIPTS / f"{name}.py")
