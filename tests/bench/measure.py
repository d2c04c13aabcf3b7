"""Times a command, and prints a Markdown table."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

# The size at which commands and requests are compared.
LARGE = 100_000

Command = Sequence[str | Path]
NO_INPUT = Path(os.devnull)


def cpu_seconds(command: Command, stdin: Path) -> float:
    with stdin.open() as text:
        child = subprocess.Popen(command, stdin=text, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in ((0,) if str(command[0]).startswith("llvm") else (0, 1)):
        raise SystemExit(f"{' '.join(map(str, command))} ended with {child.returncode}")
    return usage.ru_utime + usage.ru_stime


def side_by_side(*runs: tuple[Command, Path]) -> list[float]:
    """The least CPU time of each command with its input. They take turns, so that a busy spell slows them all:
    three to fifteen times, which stop after three seconds in all."""
    rounds: list[list[float]] = []
    while len(rounds) < 3 or len(rounds) < 15 and sum(map(sum, rounds)) < 3:
        rounds.append([cpu_seconds(*run) for run in runs])
    return [min(times) for times in zip(*rounds)]


def seconds(*commands: Command) -> list[float]:
    return side_by_side(*((command, NO_INPUT) for command in commands))


def peak_mebibytes(command: Command) -> float:
    # A child of Python would count Python's own memory in its peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        cpu_seconds(["time", "--quiet", "--format=%M", f"--output={peak.name}", *command], NO_INPUT)
        return int(peak.read()) / 1024


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
