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

mkdir /new /overlay
mount -t tmpfs overlay /overlay # switch_root erases what is not on a mount of its own
mount -t tmpfs -o mode=755 root /new
cd /new
mkdir dev etc home proc root run sys tmp usr var /overlay/changes /overlay/work
from_host usr /host-usr ro,cache=loose
mount -t overlay -o lowerdir=/host-usr,upperdir=/overlay/changes,workdir=/overlay/work usr usr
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

# Booted with the word "systemd", it installs the packages first: see service.py.
[ "$1" != systemd ] || exec switch_root . /bin/sh /share/systemd.sh
exec switch_root . /bin/sh /agent.sh
