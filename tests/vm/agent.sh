#!/bin/sh
# Runs the script that the host left in the share each time the host sends a line, and answers with its status.
export PATH=/build:/build/tests/vm:/usr/local/bin:/usr/sbin:/usr/bin LC_ALL=C
cd /share || exit
exec 3<>"$(echo /dev/vport*p1)"
echo ready >&3
while read -r _ <&3; do
    sh -e job.sh </dev/null >job.out 2>job.err 3>&-
    echo $? >&3
done
