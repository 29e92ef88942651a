description: Where the datasets sheet's `recount3` studies come from, and which of their runs are used.
type: object
default: {}
additionalProperties: false
properties:
  organism:
    description: That of all the studies.
    enum: [human, mouse]
    default: human
  root:
    description: The address of a mirror, or a folder in the same layout, which is read in place.
    type: string
    default: https://recount-opendata.s3.amazonaws.com/recount3/release
  cache:
    description: The folder of downloads that your studies share. By default, cospex in your cache folder.
    type: string
  min_reads:
    description: A sample is left out if its runs together have fewer mapped reads.
    type: integer
    minimum: 0
    default: 1000000
  keep_single_cell:
    description: Keep the runs that recount3 labels or predicts as single-cell.
    type: boolean
    default: false
