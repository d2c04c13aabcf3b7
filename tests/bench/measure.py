"""Times a command, and prints a Markdown table."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# The size at which commands and requests are compared.
LARGE = 100_000


@dataclass(frozen=True)
class Usage:
    seconds: float
    mebibytes: float


def once(command: Sequence[str | Path], stdin: Path) -> Usage:
    # A child of Python would count Python's own memory in its peak.
    with tempfile.NamedTemporaryFile("r") as peak, stdin.open() as text:
        timed = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        child = subprocess.Popen(timed, stdin=text, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in ((0,) if str(command[0]).startswith("llvm") else (0, 1)):
            raise SystemExit(f"{' '.join(map(str, command))} ended with {child.returncode}")
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024)


def measure(command: Sequence[str | Path], stdin: Path = Path(os.devnull)) -> Usage:
    """The least CPU time of three to nine runs, which stop after two seconds in all."""
    runs: list[Usage] = []
    while len(runs) < 3 or len(runs) < 9 and sum(run.seconds for run in runs) < 2:
        runs.append(once(command, stdin))
    return min(runs, key=lambda run: run.seconds)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
