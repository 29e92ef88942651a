datasets: config/datasets.tsv
exons: exons.tsv
mining:
  core: refined
  f: 1
  g: 1
  grid:
  - lambda: 0.2
    mu: 0.2
  - lambda: 5
    mu: 0.5
  h: 10
  iterations: 15
  max_size: 100
  merge_overlap: 0.5
  min_coverage: 0.7
  min_datasets: 2
  min_exons: 5
  min_genes: 5
  min_heaviness: 0.4
  patience: 50
  rounds: 2000
  sampling:
    power: 3
    rate: 0.1
    threshold: 0.4
  start: local
network:
  gene_weights: positive
  genes: hosts
  inclusion: raw
  layers: both
profiles:
  events:
  - SE
  - MXE
  - RI
  - A3
  - A5
  - AF
  - AL
  - other
  host_percentile: 80
  inclusion_rule: ratio
  min_event_reads: 10
  min_expression_sd: 0.01
  min_expression_tpm: 1
  min_inclusion_sd: 0.02
  min_inclusion_tpm: 15
  min_match_rate: 0.5
  min_measured_share: 0.5
  min_presence: 2
  normalisation: median_ratio
programmes:
  broad_size: 50
  max_size: 1000
  min_size: 5
references: {}
seed: 1
