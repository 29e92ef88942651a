# Simulated data. Release 0.2.0 wrote results/ from the tables of release_0_1_0,
# and those files must not change.
datasets: config/datasets.tsv
exons: exons.tsv
programmes: {broad_size: 50}
