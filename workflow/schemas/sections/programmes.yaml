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
  broad_size:
    description: Programmes of at least this size are taken out for a second search. Above max_size there is none.
    type: integer
    minimum: 3
    default: 100
