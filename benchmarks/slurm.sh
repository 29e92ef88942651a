#!/usr/bin/env bash
# Runs a study through SLURM with two nodes on loopback, cancels one shard on the way, and compares
# the tables with a local run's. The study is the example, or a finished one that is given:
#   benchmarks/slurm.sh [STUDY]
# Needs root, Debian's slurm-wlm and munge, and cospex[slurm] on the path.
set -euo pipefail
work=$(mktemp -d)
chmod 755 "$work"
mkdir -m 755 "$work"/{bin,munge,state,spool_one,spool_two}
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
SlurmdSpoolDir=$work/spool_%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd_%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=43200
NodeName=DEFAULT CPUs=4 RealMemory=8000
NodeName=one NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=16818
NodeName=two NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=16819
PartitionName=main Nodes=one,two Default=YES State=UP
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
for node in one two; do
  slurmd -D -N $node >"$work/slurmd_$node.log" 2>&1 &
  daemons+=($!)
done
timeout 60 bash -c 'until [[ $(sinfo --noheader --format %T) == idle ]]; do sleep 1; done'

local=${1:-$work/local}
if [[ $# == 0 ]]; then
  cospex init "$local" --example
  cospex run "$local" --cores 2 2>"$work/local.log"
fi
mkdir "$work/cluster"
find "$(realpath "$local")" -mindepth 1 -maxdepth 1 ! -name results ! -name logs ! -name .snakemake \
  -exec ln -s {} "$work/cluster" \;
cospex run "$work/cluster" --profile slurm --cores 8 --max-threads 4 \
  --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 3 2>"$work/cluster.log" &
run=$!
until shard=$(squeue --noheader --states RUNNING --format '%i %k' | grep -m 1 rule_resample); do
  kill -0 $run
  sleep 1
done
scancel "${shard%% *}"
wait $run

tables=0
while read -r table; do
  cmp "$local/$table" "$work/cluster/$table"
  tables=$((tables + 1))
done < <(cd "$local" && find results -name '*.tsv')
again=$(squeue --noheader --states all --format %k | sort | uniq -d)
[[ $tables -gt 0 && $again == "${shard#* }" ]]
echo "Jobs on each node:" $(squeue --noheader --states COMPLETED --format %N | sort | uniq -c)
echo "They wrote $tables tables, each identical to the local run's. Only $again ran twice."
