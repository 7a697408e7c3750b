"""usage: python3 -m fuzz SECONDS [TARGET...]

Runs each libFuzzer target for so many seconds of CPU time. Its corpus, and any input that fails, stay in
the build folder.
"""

import os
import re
import resource
import subprocess
import sys

from fuzz.seeds import SEEDS, words
from support.programs import BUILD

# A scene may ask for gigabytes. Refusing those tries what happens when memory runs out.
SETTINGS = {
    "ASAN_OPTIONS": "allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=32",
    "LSAN_OPTIONS": f"suppressions={os.path.abspath('tests/support/leaks.supp')}:print_suppressions=0",
    "RASTERD_THREADS": "1",
}
# The SVG decoder frees nothing, so it starts afresh now and then.
OPTIONS = {"svg": ["-runs=20000", "-detect_leaks=0"]}


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def fuzz(target, seconds):
    folder = BUILD / "fuzzing" / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed.encode())
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words(target)))
    options = ["-dict=words", "-max_len=4096", "-timeout=120", "-rss_limit_mb=6000", "-close_fd_mask=2"]
    settings = SETTINGS | ({"LSAN_OPTIONS": "detect_leaks=0"} if target == "svg" else {})
    runs, rounds, end = 0, 0, cpu_seconds() + seconds
    while (left := round(end - cpu_seconds())) > 0:
        rounds += 1
        limits = [f"-max_total_time={left}", f"-seed={rounds}", *OPTIONS.get(target, [])]
        command = [BUILD / "tests/fuzz" / target, "corpus", *options, *limits]
        result = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True)
        log = result.stderr.decode(errors="replace")
        if result.returncode:
            print(f"{log[-6000:]}\n{target} failed, in {folder}", flush=True)
            return False
        runs += int(re.findall(r"^Done (\d+) runs", log, re.MULTILINE)[-1])
    print(f"{target}: {runs} inputs in {seconds} s, {re.findall(r'cov: [0-9]+', log)[-1]}", flush=True)
    return True


results = [fuzz(target, int(sys.argv[1])) for target in sys.argv[2:] or SEEDS]
print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
sys.exit(not all(results))
