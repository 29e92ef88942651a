# Paths start at the study folder. docs/configuration.md lists every setting.

# A row for each dataset of at least 6 samples: its name, and what your quantifier wrote.
# `transcripts` is a table of transcripts by samples, or a folder with a file for each sample.
# In its place, give `expression` with `inclusion` or `junctions`, or one of them alone.
# Or give only `recount3`, the accession of a public study.
datasets: config/datasets.tsv

# The GTF or GFF3 that the transcripts were quantified on. Junctions need one too.
# Without either you may remove it. recount3 brings its own.
annotation: genes.gtf.gz

# recount3:
#   organism: human
#   root: path/to/mirror    # or its address; by default, recount3's own server
#   min_reads: 1000000      # a sample with fewer mapped reads is left out

# Split one table into datasets, leave samples out, or regress covariates out. Its columns
# `trait_NAME`, and `trait_NAME_time` with `trait_NAME_event` for survival, are tested against
# every sample score. A sheet of traits alone leaves no sample out, and repeats no search.
# `adjust_NAME` is held fixed in those tests. If a patient has several samples, fill in `subject`.
# samples: config/samples.tsv

# seed: 1

# profiles:
#   events: [SE, MXE, RI, A3, A5, AF, AL, other]  # `[SE]` keeps cassette exons only

# network:
#   layers: both            # `genes` ignores splicing
#   genes: hosts            # `expressed` also keeps genes without a splicing event
#   gene_weights: positive  # `absolute` also joins genes that oppose each other
#   inclusion: raw          # `adjusted` first removes what follows the host's expression

# mining:
#   min_datasets: 2         # datasets of one `group` in the sheet count once
#   min_heaviness: 0.4

# programmes:
#   within_datasets: false  # true adds what each dataset of 24 subjects shows alone

# significance:
#   shuffles: 20            # most of the run time; more give finer q-values

# The module around genes of your choice.
# queries: [STAT1, RPL8]
