$schema: "https://json-schema.org/draft/2020-12/schema"
description: >-
  A row of the datasets sheet. It has `transcripts` or `expression`, or `inclusion` or `junctions`,
  or one of each; or else `recount3`.
  Relative paths start at the study folder. Other columns are yours, for notes.
type: object
required: []
anyOf: [{required: [dataset]}, {required: [recount3]}]
properties:
  dataset:
    description: The dataset's name in the results. It holds no comma. By default, its `recount3`.
    type: string
  transcripts:
    description: Transcript abundances, as a matrix, or a folder or glob of one file a sample.
    type: string
  expression:
    description: Gene expression, as a matrix, or a folder or glob of one file a sample.
    type: string
  inclusion:
    description: Inclusion levels, as a matrix, or a tool's file, folder or glob.
    type: string
  junctions:
    description: Junction counts of STAR, regtools, GTEx or recount3, as a file, folder or glob.
    type: string
  recount3:
    description: A study of recount3, by its SRA accession, GTEx tissue or TCGA cohort.
    type: string
  group:
    description: Datasets of one group are not independent, and count once towards recurrence.
    type: string
  scale:
    description: >-
      What `transcripts` or `expression` holds. `log` expression is used exactly as given.
      `counts` of transcripts are divided by their length.
    enum: [linear, log, counts]
  format:
    description: The format of `transcripts` or `expression`, where the header does not tell.
    enum: [matrix, salmon, kallisto, rsem, stringtie, cufflinks, cuffnorm, gct, gdc, featurecounts]
  inclusion_format:
    description: The format of `inclusion`, where the header does not tell. It may stand in `format` too.
    enum: [matrix, suppa, rmats, vast-tools, spliceseq, leafcutter, whippet, majiq]
  inclusion_samples:
    description: The samples of `inclusion`, in its order and joined by commas, as the abundances name them.
    type: string
