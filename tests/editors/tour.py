#!/usr/bin/env python3
"""Runs the commands in docs/tour.md on a copy of the examples, and compares what they print with the page.

Needs gpuasm on PATH. With --update, writes their output into the page instead.
"""

import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PAGE = REPOSITORY / "docs/tour.md"
SESSION = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)


def replay(session, folder):
    transcript = ""
    for command in re.findall(r"^\$ (.*)", session, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode not in (0, 1):
            sys.exit(f"FAIL: {command}\n{done.stdout}")
        transcript += f"$ {command}\n{done.stdout}"
    return transcript


def main():
    page = PAGE.read_text()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(REPOSITORY / "examples", Path(folder, "examples"))
        replayed, sessions = SESSION.subn(lambda match: replay(match[0], folder), page)
    if sys.argv[1:] == ["--update"]:
        PAGE.write_text(replayed)
    elif replayed != page or not sessions:
        sys.stdout.writelines(difflib.unified_diff(page.splitlines(True), replayed.splitlines(True), "page", "now"))
        sys.exit("FAIL: the tour is out of date; if the new output is right, run tests/editors/tour.py --update")
    print(f"ok   {sessions} sessions")


main()
