# cospex run STUDY --profile slurm
# Add your site's names with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
# A search has a shard for every four. Unset, it would be the login node's count.
cores: 32
# A further attempt asks for twice the memory and time.
retries: 2
local-cores: 1
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
# Works with and without accounting.
slurm-status-command: squeue
