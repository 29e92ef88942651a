# The databases that families are tested against. Each is optional, and is a path or an address,
# which is fetched once. Add "#sha256=..." to an address to have the file checked.
# These are for human data on GRCh38. They have not been tried: see docs/enrichment.md.
# references:
#   gene_ids: https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt
#   go:
#     ontology: https://release.geneontology.org/2026-08-05/ontology/go-basic.obo
#     annotations: https://release.geneontology.org/2026-08-05/annotations/gaf/HUMAN-uniprot.gaf.gz
#   # CORUM is for non-commercial use.
#   corum: https://zenodo.org/records/17419058/files/corum_humanComplexes.txt?download=1
#   tf_targets: https://maayanlab.cloud/Enrichr/geneSetLibrary?mode=text&libraryName=ENCODE_TF_ChIP-seq_2015
#   # The motif analyses and RNA maps need the genome, and the interactions need the splicing motifs.
#   genome: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/bigZips/hg38.2bit
#   tf_motifs: https://jaspar.elixir.no/download/data/2026/CORE/JASPAR2026_CORE_vertebrates_non-redundant_pfms_jaspar.txt
#   splicing_motifs: https://attract.cnic.es/attract/static/ATtRACT.zip
#   interactions: https://downloads.thebiogrid.org/Download/BioGRID/Release-Archive/BIOGRID-4.4.244/BIOGRID-ORGANISM-4.4.244.tab3.zip
#   # Events that change in knockdowns: a table, or {FACTOR: rMATS folder}. See docs/binding.md.
#   # splicing_targets: knockdowns.tsv
#   # Candidate regulators, as ids or symbols in the first column. Without it they are the genes of
#   # GO's RNA splicing terms or, without `go`, all expressed genes.
#   # regulators: factors.tsv
