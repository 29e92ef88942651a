description: What counts as a frequent coupled cluster, and how clusters are searched for.
type: object
default: {}
additionalProperties: false
properties:
  min_genes:
    description: The fewest genes of a cluster.
    type: integer
    minimum: 3
    default: 5
  min_exons:
    description: The fewest exons of a cluster.
    type: integer
    minimum: 3
    default: 5
  min_datasets:
    description: The fewest datasets in which a cluster is heavy. Those of one group count once.
    type: integer
    minimum: 2
    default: 2
  min_heaviness:
    description: The mean edge weight that both layers reach in an active dataset.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.4
  min_coverage:
    description: The share of genes that host a cluster's exon, and of exons whose host is in it.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.7
  max_size:
    description: The most genes, and the most exons, of a cluster.
    type: integer
    minimum: 3
    maximum: 1000
    default: 100
  start:
    description: Grow modules from recurrent edges, or solve from the paper's uniform start.
    enum: [local, uniform]
    default: local
  core:
    description: Take the largest cluster of a grown module, or the best prefix of the solver's ranking.
    enum: [refined, prefix]
    default: refined
  rounds:
    description: The most solutions at one grid point.
    type: integer
    minimum: 1
    default: 2000
  patience:
    description: A list of starts ends after this many without a strong module, times 1 to 24 as the study grows (from the uniform start, after this many solutions in a row with no cluster).
    type: integer
    minimum: 1
    default: 50
  grid:
    description: The weights of the exon layer (lambda) and of the coupling (mu). Each point is a search, and a job, of its own.
    type: array
    minItems: 1
    uniqueItems: true
    items:
      type: object
      additionalProperties: false
      required: [lambda, mu]
      properties:
        lambda: {type: number, exclusiveMinimum: 0}
        mu: {type: number, minimum: 0}
    default: [{lambda: 1, mu: 1}]
  f:
    description: The norm of the gene vector.
    type: number
    minimum: 1
    exclusiveMaximum: 2
    default: 1
  g:
    description: The norm of the exon vector.
    type: number
    minimum: 1
    exclusiveMaximum: 2
    default: 1
  h:
    description: The norm of the dataset vector.
    type: number
    minimum: 2
    default: 10
  iterations:
    description: The most passes through the four updates in one solution. 0 skips them.
    type: integer
    minimum: 0
    default: 15
  merge_overlap:
    description: Two cores, or their modules, are one family when this share of the smaller lies in the other, in each layer.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.5
  sampling:
    description: Edge sampling for the uniform start. A lighter edge a is kept with probability rate (a / threshold)^power.
    type: object
    default: {}
    additionalProperties: false
    properties:
      threshold:
        description: Edges of at least this weight are all kept.
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 0.4
      power:
        description: How fast the chance falls with the weight.
        type: number
        minimum: 1
        default: 3
      rate:
        description: The chance of an edge just below the threshold.
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 0.1
