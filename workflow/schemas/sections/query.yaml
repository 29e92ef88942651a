description: How a query finds the module around its nodes.
type: object
default: {}
additionalProperties: false
properties:
  plain:
    description: Run the published chain on the weights as stored, and neither grow nor test a module.
    type: boolean
    default: false
  alpha:
    description: The prior's share in the chain. Above 2/3 the chain has one fixed point.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.7
  power:
    description: The chain runs on the weights raised to this power, except in plain mode.
    type: number
    minimum: 1
    maximum: 16
    default: 4
  max_size:
    description: The most nodes in a module.
    type: integer
    minimum: 4
    default: 200
  shuffles:
    description: The shuffles of node labels behind a module's p-value.
    type: integer
    minimum: 1
    default: 99
  max_p:
    description: The largest p-value at which the nodes are given a module.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.05
  tolerance:
    description: The chain stops when an iteration changes the scores by less than this in total.
    type: number
    exclusiveMinimum: 0
    default: 1.0e-8
  max_iterations:
    description: The most outer iterations of the chain.
    type: integer
    minimum: 1
    default: 500
