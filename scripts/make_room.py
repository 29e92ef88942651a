from cospex.runtime.job import make_room

make_room(snakemake)
