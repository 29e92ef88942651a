"""A study's settings: the user's config, checked against the schema and filled with defaults."""

import copy
import difflib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from cospex.config.addresses import without_credentials
from cospex.errors import InputError
from cospex.paths import CONFIG_FILE, ROOT

Config = dict[str, Any]
SCHEMAS = ROOT / "workflow" / "schemas"
_MOUSE = 10090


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
    # Imported here, since every job imports this module and few check a config.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    filled = _fill(config, schema(), "", source)
    problem = best_match(Draft202012Validator(schema()).iter_errors(filled))
    if problem:
        place = ".".join(map(str, problem.absolute_path)) or "top level"
        # By value first: an address with a space in it would end early in the sentence.
        shown = repr(without_credentials(problem.instance))
        cause = problem.message.replace(repr(problem.instance), shown)
        raise InputError(
            without_credentials(f"{source}, {place}: {cause}. See docs/configuration.md.")
        )
    stated = config.get("references") or {}
    if filled["recount3"]["organism"] == "mouse" and not stated.get("taxon"):
        filled["references"]["taxon"] = _MOUSE
    if "{" in filled["results"] or "}" in filled["results"]:
        raise InputError(f"{source}, results: Snakemake takes braces for a wildcard. Remove them.")
    if not Path(filled["results"]).parts:
        raise InputError(f"{source}, results: name a folder of its own, such as `results/strict`.")
    return filled


def load_config(study: str | Path) -> Config:
    """The complete config of a study folder."""
    return complete(read_config(study), str(Path(study) / CONFIG_FILE))


def stored_config(settings: Config, source: str | Path) -> Config:
    """A complete config for reading a finished run, which an earlier release may have made."""
    if isinstance(programmes := settings.get("programmes"), Mapping):
        kept = {key: value for key, value in programmes.items() if key != "broad_size"}
        settings = settings | {"programmes": kept}
    return complete(settings, str(source))


def study_config(study: str | Path) -> Config:
    """The `stored_config` of a study folder."""
    return stored_config(read_config(study), Path(study) / CONFIG_FILE)


def read_config(study: str | Path) -> Config:
    """The settings as the user wrote them."""
    path = Path(study) / CONFIG_FILE
    if not path.is_file():
        raise InputError(f"{path} does not exist. Create a study with `cospex init`.")
    return read_settings(path)


def read_settings(path: Path) -> Config:
    """A config file, or one to lay over it."""
    try:
        config = yaml.load(path.read_bytes(), _DistinctKeys)
    except yaml.YAMLError as error:
        cause = without_credentials(f"Mend it: {_without_excerpt(error)}")
        raise InputError(f"{path} is not valid YAML. {cause}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path} holds no settings. Write lines such as `datasets: sheet.tsv`.")
    return config


def _without_excerpt(error: yaml.YAMLError) -> str:
    """YAML quotes a piece of the line, in which a password can no longer be told for one."""
    if not isinstance(error, yaml.MarkedYAMLError):
        return " ".join(str(error).replace('in "<byte string>", ', "at ").split())
    parts = (error.context, error.context_mark), (error.problem, error.problem_mark)
    return ", ".join(
        f"{text} at line {mark.line + 1}, column {mark.column + 1}" if mark else text
        for text, mark in parts
        if text
    )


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
                named = f"{place}.{without_credentials(key)}".lstrip(".")
                raise InputError(f"{source}: unknown key `{named}`. {remedy}")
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
