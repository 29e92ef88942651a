type: object
default: {}
additionalProperties: false
properties: {}
