#!/bin/sh
# Runs a command beside a one-node Slurm that exists only for it, in namespaces of its own.
#
#     sudo benchmarks/fleet/one_node_slurm.sh snakemake --profile workflow/profiles/slurm --cores 2 ...
#
# It needs Debian's slurmctld, slurmd, slurm-client, munge and libpmix-dev, and touches none of their settings.
set -eu
PATH=$PATH:/usr/sbin:/sbin
if [ $$ != 1 ]; then
	exec unshare --net --uts --mount --pid --mount-proc --fork --kill-child "$0" "$@"
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
hostname localhost
ip link set lo up
# Slurm resolves addresses only on a host that has one besides the loopback's.
ip address add 192.0.2.1/32 dev lo

# Snakemake's job steps drop SLURM_CONF, so the usual place is covered, for these processes alone.
mount -t tmpfs none /etc/slurm
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
MinJobAge=86400
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES DefMemPerCPU=1000 State=UP
CONF

mungekey --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munged.pid" \
	--log-file "$state/munged.log" --seed-file "$state/munged.seed"
slurmctld
slurmd
tries=0
until [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; do
	if [ $((tries += 1)) -gt 30 ]; then
		tail "$state"/*.log >&2
		exit 1
	fi
	sleep 1
done
"$@"
