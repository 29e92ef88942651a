"""Where the exports go. Light enough for a Snakefile."""

FOLDER = "results/exports"
FIGURES = ("scores", "activity", "folds")
FIGURE_FILE = FOLDER + "/figures/{figure}.{ending}"
CHECKSUM_FILE = f"{FOLDER}/inputs.sha256"
METHODS_FILE = f"{FOLDER}/methods.txt"
NETWORK_FOLDER = f"{FOLDER}/networks"
SAMPLE_SCORE_FILE = FOLDER + "/sample_scores.{layer}.tsv"
GENE_SET_FILES = {"id": f"{FOLDER}/cores.gmt", "symbol": f"{FOLDER}/cores.symbols.gmt"}
EXON_FILE = f"{FOLDER}/exons.bed"
