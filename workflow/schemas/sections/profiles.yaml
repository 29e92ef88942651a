description: How abundances become expression and inclusion, and which nodes a dataset keeps.
type: object
default: {}
additionalProperties: false
properties:
  events:
    description: >-
      The types of splicing event that become nodes: skipped exons, mutually exclusive exons,
      retained introns, alternative 3' and 5' sites, alternative first and last exons, and others.
    type: array
    items:
      enum: [SE, MXE, RI, A3, A5, AF, AL, other]
    minItems: 1
    default: [SE, MXE, RI, A3, A5, AF, AL, other]
  inclusion_rule:
    description: >-
      `ratio` is including / (including + skipping). `paper` is including / host, for highly
      expressed hosts only. Neither applies to inclusion tables or junctions.
    enum: [ratio, paper]
    default: ratio
  min_inclusion_tpm:
    description: Under `ratio`, inclusion is missing where including + skipping is below this TPM.
    type: number
    minimum: 0
    default: 15
  host_percentile:
    description: Under `paper`, a host must be above this percentile of expression in 6 samples.
    type: number
    minimum: 0
    maximum: 100
    default: 80
  min_event_reads:
    description: A level from junctions, rMATS, LeafCutter or Whippet is missing where it rests on fewer reads than this.
    type: integer
    minimum: 0
    default: 10
  min_measured_share:
    description: An event is absent from a dataset unless measured in this share of its samples, and in 6.
    type: number
    minimum: 0
    maximum: 1
    default: 0.5
  min_inclusion_sd:
    description: An event is absent from a dataset where its inclusion (0 to 1) has a smaller standard deviation.
    type: number
    minimum: 0
    default: 0.02
  normalisation:
    description: >-
      `total` rescales each sample to a million. `median_ratio` then divides by the median of its
      ratios to the other samples. `none` keeps the values. Expression with `scale: log` is never changed.
    enum: [median_ratio, total, none]
    default: median_ratio
  min_expression_tpm:
    description: A gene is absent from a dataset where its mean normalised abundance is below this TPM.
    type: number
    minimum: 0
    default: 1
  min_expression_sd:
    description: A gene is absent from a dataset where log2(TPM + 1) has a smaller standard deviation.
    type: number
    minimum: 0
    default: 0.01
  min_presence:
    description: A node must be present in this many datasets, or in all that have its layer if those are fewer. In a study of one `group`, one is enough.
    type: integer
    minimum: 1
    default: 2
  min_match_rate:
    description: Stop when a smaller share of a table's ids, and of the annotation's, is in the other.
    type: number
    minimum: 0
    maximum: 1
    default: 0.5
