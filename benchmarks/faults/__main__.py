"""Injects faults under mixed clients, and checks the store. Usage: python -m benchmarks.faults"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.faults.checker import Violation
from benchmarks.faults.injection import KINDS, schedule
from benchmarks.faults.servers import pair_in
from benchmarks.faults.trial import Trial, run_trial

_FINDINGS_SHOWN = 20


def report(trial: Trial) -> None:
    history = trial.history
    requests = sum(write.acknowledged for write in history.writes)
    print(f"{len(trial.faults)} faults, {history.acknowledged} acknowledged writes", end=" ")
    print(f"in {requests} requests, {len(history.writes) - requests} others given up\n")
    print("| Fault | Times | UNAVAILABLE | After, s: median; most | Recovery, s: median; most |")
    print("|---|---|---|---|---|")
    for kind in KINDS:
        if faults := [fault for fault in trial.faults if fault.kind == kind]:
            failed = [call for fault in faults for call in trial.failed_during(fault)]
            waits = [call.ended - call.started for call in failed if call.error == "UNAVAILABLE"]
            recoveries = [fault.recovered - fault.ended for fault in faults]
            cells = (kind, len(faults), len(waits), _spread(waits), _spread(recoveries))
            print("|", " | ".join(map(str, cells)), "|")
    print("\nErrors:", dict(Counter(call.error for call in history.calls if call.error)))
    print("Errors that no fault excuses:", dict(Counter(c.error for c in trial.wrong_errors)))
    print("Ready while writes failed:", trial.false_greens)
    counts = Counter(violation for violation, _ in trial.findings)
    print("Memories:", ", ".join(f"{counts[each]} {each.value}" for each in Violation))
    for violation, detail in trial.findings[:_FINDINGS_SHOWN]:
        print(f"  {violation.value}: {detail}")


def _spread(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):.3f}; {max(seconds):.1f}" if seconds else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--writes", type=int, default=10_000, help="acknowledged, at least")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.faults < 0 or arguments.writes < 1:
        parser.error("--faults must be at least 0, and --writes at least 1")
    if sys.platform != "linux":
        parser.error("only Linux can limit the files of another process")
    folder = Path(tempfile.mkdtemp(prefix="synaptome-faults-"))
    print(f"The data and logs are in {folder}, which is kept if the run fails.", file=sys.stderr)
    with pair_in(folder) as pair:
        kinds = schedule(arguments.faults, arguments.seed)
        trial = run_trial(pair, kinds, arguments.writes, arguments.seed)
    report(trial)
    if trial.findings or trial.wrong_errors or trial.false_greens:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
