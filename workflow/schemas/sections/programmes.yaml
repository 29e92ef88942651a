description: The splicing and the expression programmes, which are sought in each layer alone.
type: object
default: {}
additionalProperties: false
properties:
  min_size:
    description: The fewest members of a programme. Its events are at as many loci.
    type: integer
    minimum: 3
    default: 5
  max_size:
    description: The most members of a programme.
    type: integer
    minimum: 3
    maximum: 3000
    default: 1000
  min_stability:
    description: The share of resamples that must give a programme again for it to be listed. A family below it is marked as unstable.
    type: number
    minimum: 0
    maximum: 1
    default: 0.6
  within_datasets:
    description: Also list each dataset's own programmes, those that recur in two halves of its 24 or more subjects. A lone dataset is always searched so.
    type: boolean
    default: false
