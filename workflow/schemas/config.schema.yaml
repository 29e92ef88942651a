$schema: "https://json-schema.org/draft/2020-12/schema"
description: A study's config. Relative paths start at the study folder.
type: object
additionalProperties: false
required: [datasets]
properties:
  datasets:
    description: The datasets sheet, with a row for each dataset.
    type: string
  samples:
    description: A samples sheet, to split tables into datasets, leave samples out or name covariates.
    type: string
  annotation:
    description: A GTF or GFF3 file. Needed for transcripts and junctions. With recount3, its own is the default.
    type: string
  exons:
    description: A table with the columns exon and gene, for inclusion ids that do not name the host.
    type: string
  results:
    description: The folder of the results. Any other than the default also takes the logs, under logs/.
    type: string
    default: results
  seed:
    description: The seed of every random choice.
    type: integer
    minimum: 0
    default: 1
  example:
    description: Simulate the built-in example's inputs under results/example.
    type: boolean
    default: false
  recount3: {$ref: sections/recount3.yaml}
  profiles: {$ref: sections/profiles.yaml}
  network: {$ref: sections/network.yaml}
  mining: {$ref: sections/mining.yaml}
  programmes: {$ref: sections/programmes.yaml}
  significance: {$ref: sections/significance.yaml}
  references: {$ref: sections/references.yaml}
  enrichment: {$ref: sections/enrichment.yaml}
  queries: {$ref: sections/queries.yaml}
  query: {$ref: sections/query.yaml}
  report: {$ref: sections/report.yaml}
