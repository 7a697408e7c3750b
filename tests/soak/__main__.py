"""make soak [ARGS=TRANSACTIONS]"""

import sys

from soak import assert_level, soak

samples = []
print("transactions  connections  memory (KiB)  descriptors")
for sample in soak(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, samples=20):
    samples.append(sample)
    print(
        f"{sample.transactions:12}{sample.connections:13}{sample.kibibytes:14}{sample.descriptors:13}",
        flush=True,
    )
assert_level(samples, slack_kibibytes=1024)
print("Memory and descriptors levelled off, and the last picture equals a fresh render.")
