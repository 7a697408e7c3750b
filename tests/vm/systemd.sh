#!/bin/sh
# Makes the guest a small Debian system, installs the daemon's package on it, and becomes systemd.
set -e
export PATH=/usr/sbin:/usr/bin LC_ALL=C
cd /share
umount /build

# /usr is the host's, so dpkg is told of the host's packages, and checks dependencies against those.
mkdir -p /var/lib/dpkg/info /var/lib/dpkg/updates /var/log /etc/systemd/system/sysinit.target.wants
echo 1 >/var/lib/dpkg/info/format
tar --extract --no-same-owner --no-overwrite-dir --file host.tar --directory /
echo 0123456789abcdef0123456789abcdef >/etc/machine-id
chmod 1777 /tmp
dpkg --install rasterd_*.deb
cp uinput /usr/local/bin

# Each costs a second or more under emulation, and rasterd needs none.
for unit in dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
    sys-kernel-config.mount sys-fs-fuse-connections.mount modprobe@configfs.service modprobe@dm_mod.service \
    modprobe@efi_pstore.service modprobe@fuse.service modprobe@loop.service systemd-binfmt.service \
    systemd-random-seed.service systemd-update-utmp.service \
    systemd-update-utmp-runlevel.service systemd-firstboot.service systemd-logind.service getty.target \
    dbus.service dbus.socket systemd-user-sessions.service timers.target; do
    ln -s /dev/null "/etc/systemd/system/$unit"
done
mkdir -p /etc/systemd/system-generators /etc/systemd/system/multi-user.target.wants
for generator in /lib/systemd/system-generators/*; do
    ln -s /dev/null "/etc/systemd/system-generators/${generator##*/}"
done
cat >/etc/systemd/system/systemd-udev-trigger.service <<UNIT
[Unit]
DefaultDependencies=no
After=systemd-udevd.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=udevadm trigger --action=add --subsystem-match=drm --settle
UNIT
printf '[Unit]\nDefaultDependencies=no\n[Service]\nExecStart=/bin/sh /agent.sh\n' >/etc/systemd/system/agent.service
ln -s ../agent.service /etc/systemd/system/multi-user.target.wants
modprobe -a bochs evdev uinput
exec /lib/systemd/systemd --unit=multi-user.target
