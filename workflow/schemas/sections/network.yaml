description: Which nodes the networks hold, and how their edges are weighted.
type: object
default: {}
additionalProperties: false
properties:
  layers:
    description: "`genes` makes any study a gene-only study, and `exons` a splicing-only one."
    enum: [both, genes, exons]
    default: both
  genes:
    description: Keep the genes that host a kept exon, or all expressed genes. A gene-only study keeps all.
    enum: [hosts, expressed]
    default: hosts
  gene_weights:
    description: Weigh gene pairs by the size of their correlation, or count positive ones only.
    enum: [absolute, positive]
    default: positive
  inclusion:
    description: "`adjusted` removes each host's expression from its exons' inclusion before mining."
    enum: [raw, adjusted]
    default: raw
