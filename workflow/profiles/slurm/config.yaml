# cospex run STUDY --profile slurm
# Add your site's names with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
# The most threads of one job. Unset, it would be the login node's count.
cores: 16
local-cores: 1
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
# Works with and without accounting.
slurm-status-command: squeue
