description: >-
  The databases that families are tested against. Each is optional, and is a path or an address.
  An address may end in "#sha256=" and the file's checksum.
type: object
default: {}
additionalProperties: false
properties:
  taxon:
    description: The organism's NCBI taxon, which picks its rows from files that hold several.
    type: integer
    minimum: 1
    default: 9606
  gene_ids:
    description: HGNC's complete set or NCBI's gene_info, to join ids, symbols and former symbols.
    type: string
    minLength: 1
  go:
    description: The Gene Ontology.
    type: object
    additionalProperties: false
    required: [ontology, annotations]
    properties:
      ontology:
        description: The terms, as go-basic.obo.
        type: string
        minLength: 1
      annotations:
        description: The genes of each term, as GAF or gene2go.
        type: string
        minLength: 1
  corum:
    description: CORUM's protein complexes, of release 3, 4 or 5.
    type: string
    minLength: 1
  tf_targets:
    description: >-
      Targets of transcription factors: a GMT file, a BED file of ChIP peaks with the factor in
      column 4, or a mapping from each factor to its BED or narrowPeak file.
    type: [string, object]
    minLength: 1
    additionalProperties: {type: string, minLength: 1}
  gene_sets:
    description: Further GMT files, as a mapping from a name for the results to the file.
    type: object
    additionalProperties: {type: string, minLength: 1}
  genome:
    description: The annotation's genome, as FASTA or 2bit. Motifs and RNA maps need it.
    type: string
    minLength: 1
  tf_motifs:
    description: Motifs of transcription factors, in JASPAR or MEME format.
    type: string
    minLength: 1
  splicing_motifs:
    description: Motifs of splicing factors, as ATtRACT.zip or in MEME format.
    type: string
    minLength: 1
  splicing_targets:
    description: >-
      Events that change when a factor is knocked down: a table with factor, sign (knockdown minus
      control), and coordinates or gene and type; or a mapping from each factor to such a table or
      to an rMATS folder whose first group is the knockdown.
    type: [string, object]
    minLength: 1
    additionalProperties: {type: string, minLength: 1}
  regulators:
    description: >-
      The candidate regulators, as ids or symbols in a table's first column. Without it they are
      the genes of GO's RNA splicing terms or, without `go`, all expressed genes.
    type: string
    minLength: 1
  interactions:
    description: Protein interactions, as BioGRID tab3 or an edge list.
    type: string
    minLength: 1
