"""A study's settings: the user's config, checked against the schema and filled with defaults."""

import copy
import difflib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from cospex.errors import InputError
from cospex.paths import CONFIG_FILE, ROOT

Config = dict[str, Any]
SCHEMAS = ROOT / "workflow" / "schemas"


@cache
def schema() -> Config:
    """The config's schema, with each section's file in the place of its reference."""
    root = yaml.safe_load((SCHEMAS / "config.schema.yaml").read_text(encoding="utf-8"))
    for key, entry in root["properties"].items():
        if "$ref" in entry:
            section = (SCHEMAS / entry["$ref"]).read_text(encoding="utf-8")
            root["properties"][key] = yaml.safe_load(section)
    return root


def defaults(section: str) -> Config:
    """The default settings of one section."""
    return _fill({}, schema()["properties"][section], section, "the schema")


def complete(config: Mapping[str, Any], source: str = CONFIG_FILE) -> Config:
    """Check a config and add the defaults. `source` names it in errors."""
    filled = _fill(config, schema(), "", source)
    problem = best_match(Draft202012Validator(schema()).iter_errors(filled))
    if problem:
        place = ".".join(map(str, problem.absolute_path)) or "top level"
        raise InputError(f"{source}, {place}: {problem.message}. See docs/configuration.md.")
    return filled


def load_config(study: str | Path) -> Config:
    """The complete config of a study folder."""
    return complete(read_config(study), str(Path(study) / CONFIG_FILE))


def read_config(study: str | Path) -> Config:
    """The settings as the user wrote them."""
    path = Path(study) / CONFIG_FILE
    if not path.is_file():
        raise InputError(f"{path} does not exist. Create a study with `cospex init`.")
    try:
        config = yaml.load(path.read_bytes(), _DistinctKeys)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise InputError(f"{path} is not valid YAML. Mend it: {cause}") from error
    if not isinstance(config, dict):
        raise InputError(f"{path} holds no settings. Write lines such as `datasets: sheet.tsv`.")
    return config


class _DistinctKeys(yaml.SafeLoader):
    """YAML lets a second section of one name silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        names = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in names[:place]:
                raise yaml.YAMLError(f"`{key.value}` comes again at line {key.start_mark.line + 1}")
        return super().construct_mapping(node, deep)


def _fill(value: Any, rules: Config, place: str, source: str) -> Any:
    if isinstance(value, Mapping) and "properties" in rules:
        known = rules["properties"]
        for key in value:
            if key not in known:
                close = difflib.get_close_matches(str(key).lower(), known, n=1)
                remedy = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(known)}."
                raise InputError(
                    f"{source}: unknown key `{f'{place}.{key}'.lstrip('.')}`. {remedy}"
                )
        given = {key: rule["default"] for key, rule in known.items() if "default" in rule}
        given |= {key: item for key, item in value.items() if item is not None}
        return {
            key: _fill(copy.deepcopy(item), known[key], f"{place}.{key}", source)
            for key, item in given.items()
        }
    if isinstance(value, list) and "items" in rules:
        return [_fill(item, rules["items"], place, source) for item in value]
    if isinstance(value, str) and value.lower() in rules.get("enum", ()):
        return value.lower()
    if isinstance(value, str) and rules.get("type") in ("number", "integer", "boolean"):
        # YAML reads 1e-6 as text, and so does Snakemake every nested --config value.
        try:
            number = float(value)
        except ValueError:
            return {"true": True, "false": False}.get(value.lower(), value)
        return int(number) if number.is_integer() else number
    return value
