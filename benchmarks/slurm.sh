#!/usr/bin/env bash
# Runs the example through a one-node SLURM on loopback, and compares its tables with a local run's.
# Needs root, Debian's slurm-wlm and munge, and cospex[slurm] on the path.
set -euo pipefail
work=$(mktemp -d)
chmod 755 "$work"
mkdir -m 755 "$work"/{bin,munge,state,spool}
daemons=()
stop() {
  kill "${daemons[@]}" 2>/dev/null || true
  wait
}
trap stop EXIT
echo "Logs and both studies are in $work"

mungekey --create --keyfile "$work/munge/key"
munged --foreground --force --key-file "$work/munge/key" --socket "$work/munge/socket" \
  --pid-file "$work/munge/pid" --seed-file "$work/munge/seed" 2>"$work/munged.log" &
daemons+=($!)

# The NoInAddrAny parameters bind each daemon to its host's address, and that host is localhost.
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=cospex
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge/socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=43200
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes=node Default=YES State=UP
CONF
if ! getent ahostsv4 "$(hostname)" | grep -q '^127\.'; then
  echo "This host's name does not resolve to loopback, so the daemons would listen beyond it." >&2
  exit 1
fi
# Snakemake clears SLURM's variables within a job, so srun is told again where the config is.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$work/bin/srun"
chmod +x "$work/bin/srun"
export PATH=$work/bin:$PATH
until [[ -S $work/munge/socket ]]; do sleep 0.2; done
slurmctld -D >"$work/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$work/slurmd.log" 2>&1 &
daemons+=($!)
timeout 60 bash -c 'until [[ $(sinfo --noheader --format %T) == idle ]]; do sleep 1; done'

cospex init "$work/cluster" --example
cospex init "$work/local" --example
# The example is too small to be given several workers, as a large study's jobs are.
cospex run "$work/cluster" --profile slurm --slurm-init-seconds-before-status-checks 3 \
  --seconds-between-status-checks 3 --set-threads index=3 build_networks=3 mine_families=3 \
  2>"$work/cluster.log"
cospex run "$work/local" --cores 2 2>"$work/local.log"

tables=0
while read -r table; do
  cmp "$work/local/$table" "$work/cluster/$table"
  tables=$((tables + 1))
done < <(cd "$work/local" && find results -name '*.tsv')
jobs=$(squeue --noheader --states COMPLETED | wc -l)
((tables > 0 && jobs > 0))
echo "$jobs SLURM jobs wrote $tables tables, each identical to the local run's."
