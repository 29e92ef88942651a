# WGCNA's consensus modules.
# Usage: Rscript wgcna.R OUT THREADS POWER QUANTILE BLOCK_SIZE NETWORK_TYPE TABLE...
suppressMessages(library(WGCNA))
arguments <- commandArgs(trailingOnly = TRUE)
settings <- as.numeric(arguments[2:5])
tables <- lapply(arguments[-(1:6)], read.delim, row.names = 1, check.names = FALSE)
setwd(dirname(arguments[1]))
# WGCNA 1.72 stops when a module has one gene to reassign, for want of a `drop = FALSE`.
code <- paste(deparse(blockwiseConsensusModules, width.cutoff = 500), collapse = "\n")
code <- sub("[modGenes[candidates], ]", "[modGenes[candidates], , drop = FALSE]", code, fixed = TRUE)
consensus_modules <- eval(parse(text = code), asNamespace("WGCNA"))
found <- consensus_modules(
  lapply(tables, function(table) list(data = t(table))),
  nThreads = settings[1], power = settings[2], consensusQuantile = settings[3],
  maxBlockSize = settings[4], networkType = arguments[6], minModuleSize = 5,
  numericLabels = TRUE, verbose = 0
)
write.table(
  data.frame(gene = rownames(tables[[1]]), module = found$colors),
  arguments[1], sep = "\t", quote = FALSE, row.names = FALSE
)
