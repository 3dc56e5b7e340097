#!/bin/sh
# two_hosts.sh HIDDEN COMMAND...: run COMMAND on four ranks, two on each of two made-up hosts.
# Start it in new user, mount, network and UTS namespaces, which become the first host. The second gets its own
# network, name, IPC and /dev/shm, and cannot see what is in the folder HIDDEN, if that is not empty.
set -eu
PATH=$PATH:/usr/sbin:/sbin
if [ "${SECOND_HOST:-}" ]; then
    # mpirun calls this script again in place of ssh: HOST COMMAND...
    shift
    exec nsenter --target "$SECOND_HOST" --net --uts --ipc --mount --wd="$PWD" sh -c "$*"
fi
hidden=$1
shift

unshare --net --uts --ipc --mount sleep 600 >/dev/null 2>&1 &
export SECOND_HOST=$!
trap 'kill $SECOND_HOST' EXIT
until [ "$(cat "/proc/$SECOND_HOST/comm")" = sleep ]; do sleep 0.01; done

hostname first
ip link set lo up
ip link add near type veth peer name far netns "$SECOND_HOST"
ip address add 192.0.2.1/24 dev near
ip link set near up
"$0" second "hostname second && mount -t tmpfs none /dev/shm && ip link set lo up"
"$0" second "ip address add 192.0.2.2/24 dev far && ip link set far up"
[ -z "$hidden" ] || "$0" second "mount -t tmpfs none '$hidden'"

export OMPI_MCA_plm_rsh_agent="$0" PRTE_MCA_plm_ssh_agent="$0"
mpirun --host 192.0.2.1:2,192.0.2.2:2 --bind-to none --mca pml ob1 --mca btl self,vader,tcp -n 4 "$@"
