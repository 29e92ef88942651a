description: Queries that the workflow runs. Each is a node's id or symbol, a list of them, or a name with nodes.
type: array
default: []
items:
  type: [string, integer, array, object]
  minLength: 1
  minItems: 1
  items:
    type: [string, integer]
  additionalProperties: false
  required: [nodes]
  properties:
    name:
      description: The query's name in the results. Without it, the query is named after its nodes.
      type: [string, integer]
    nodes:
      description: Genes or exons, by id or symbol.
      type: [string, integer, array]
      minItems: 1
      items:
        type: [string, integer]
