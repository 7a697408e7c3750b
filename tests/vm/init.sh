#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. Its root is a tmpfs with the host's /usr in it; only /share reaches the host.
set -e
/bin/busybox --install -s /bin
for module in /modules/*; do
    insmod "$module"
done

from_host() {
    mkdir -p "$2"
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=262144,$3" "$1" "$2"
}

mkdir /new
mount -t tmpfs -o mode=755 root /new
cd /new
mkdir dev etc home proc root run sys tmp usr var /changes /scratch
from_host usr /host-usr ro,cache=loose
mount -t overlay -o lowerdir=/host-usr,upperdir=/changes,workdir=/scratch usr usr
from_host modules usr/lib/modules ro,cache=loose
from_host build build ro,cache=loose
from_host share share rw
ln -s usr/bin usr/lib usr/lib64 usr/sbin .
mount -t devtmpfs dev dev
mount -t proc proc proc
mount -t sysfs sys sys
mount -t tmpfs -o mode=755 run run

echo 'root:x:0:0::/root:/bin/sh' >etc/passwd
printf 'root:x:0:\nvideo:x:44:\ninput:x:104:\n' >etc/group
cp /agent.sh /bin/busybox .

# The kernel hands the words of its command line that it does not know to this script.
if [ "$1" != systemd ]; then
    exec switch_root . /bin/sh /agent.sh
fi
echo 0123456789abcdef0123456789abcdef >etc/machine-id
mkdir -p etc/systemd/system
cat >etc/systemd/system/agent.service <<UNIT
[Service]
ExecStart=/bin/sh /agent.sh
UNIT
exec switch_root . /lib/systemd/systemd --unit=agent.service
