$schema: "https://json-schema.org/draft/2020-12/schema"
description: >-
  A row of the samples sheet. A dataset with listed samples uses only those; one that is listed
  only to exclude samples uses all others, and so does one that is listed only for traits or
  technical measures.
  Other columns are yours, for notes.
type: object
required: [sample]
properties:
  sample:
    description: The sample's name in its table.
    type: string
  dataset:
    description: >-
      The dataset that the sample belongs to: a row of the datasets sheet, or a new name, which
      splits `source`. Not needed if the datasets sheet has one row.
    type: string
  source:
    description: The row of the datasets sheet that holds the sample. Not needed if there is one row.
    type: string
  exclude:
    description: Leave the sample out.
    enum: ["yes", "no", "true", "false", "y", "n", "x", "1", "0"]
  subject:
    description: >-
      Whose sample it is: a patient, donor or animal. Tests count subjects, and resamples keep their
      samples together. A TCGA barcode names its own.
    type: string
patternProperties:
  "^covariate_":
    description: A covariate to regress out, as a slope if its cells are numbers, else as categories.
    type: string
  "^factor_":
    description: A covariate to regress out as categories, even if they are numbered.
    type: string
  "^trait_":
    description: >-
      A trait to test against the sample scores: numbers or categories, with gaps. Survival is
      trait_NAME_time with trait_NAME_event, or as cBioPortal and Xena name it.
    type: string
  "^adjust_":
    description: >-
      Held fixed in the tests of all traits but trait_NAME: numbers or categories, with gaps. It is
      not regressed out of the profiles, and repeats no search.
    type: string
  "^qc_":
    description: >-
      A technical measure, such as RIN or read depth: numbers, with gaps. A finding that it explains
      names it under `follows`.
    type: string
