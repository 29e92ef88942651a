description: The nulls that give each family its q-value.
type: object
default: {}
additionalProperties: false
properties:
  shuffles:
    description: How often at most the search is repeated on scrambled genes, and again on shuffled hosts. A lone family needs 20 to reach q = 0.05; 0 gives no q-values.
    type: integer
    minimum: 0
    maximum: 10000
    default: 20
  shards:
    description: The most jobs that share the shuffles of a search, and its resamples. There is one for every four cores. It changes no result.
    type: integer
    minimum: 1
    default: 8
