# The built-in example. Its data and references are simulated by the first run.
# For your own data, start from `cospex init STUDY`.
example: true
datasets: config/datasets.tsv
samples: results/example/samples.tsv
annotation: results/example/genes.gtf
seed: 1
queries: [SIM326]

references:
  gene_ids: results/example/references/gene_ids.tsv
  go:
    ontology: results/example/references/go.obo
    annotations: results/example/references/go.gaf
  corum: results/example/references/complexes.tsv
  tf_targets: results/example/references/targets.gmt
  genome: results/example/references/genome.fa
  tf_motifs: results/example/references/motifs.jaspar
  splicing_motifs: results/example/references/ATtRACT.zip
  splicing_targets: results/example/references/knockdowns.tsv
  interactions: results/example/references/interactions.tsv
  regulators: results/example/references/regulators.tsv
