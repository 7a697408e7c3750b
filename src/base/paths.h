// Where the system's daemon keeps things.
#pragma once

#define SYSTEM_CONFIG "/etc/rasterd/rasterd.conf"
#define SYSTEM_ASSETS "/var/lib/rasterd/assets"
#define SYSTEM_STATE "/var/lib/rasterd/boot"
