# One machine. Snakemake applies this profile unless it is given another.
cores: all
# After a kill, redo the jobs that were cut short.
rerun-incomplete: true
# Jobs are alike, so solving for the best order would cost more time than it saves.
scheduler: greedy
# Or each of many datasets would be weighed again whenever a job ends.
scheduler-subsample: 64
