"""The workflow's first jobs, in this process and its working directory."""

from cospex.networks.steps import write_listings, write_networks
from cospex.paths import DEFAULT_PATHS, file_key
from cospex.profiles.inputs import require_inputs
from cospex.profiles.steps import write_catalogue, write_index, write_profile


def prepare(config, networks=True):
    inputs, paths = require_inputs(config), DEFAULT_PATHS
    files = {"exons": inputs.exons, "gene_ids": inputs.gene_ids, "profiles": []}
    if inputs.annotation:
        write_catalogue(inputs.annotation, "ratio", files.setdefault("catalogue", paths.catalogue))
    for entry in inputs.entries:
        files["profiles"].append(path := paths.profile.format(key=file_key(entry.name)))
        profile = write_profile(entry, files, config, "exons" in inputs.layers, path)
        if networks:
            write_networks(profile, inputs.layers, config["network"], paths)
    write_index(files, config, inputs.layers == ("exons",), paths)
    if networks:
        write_listings(paths)
