"""Times each language-server request on a small and a large file."""

import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from dialects import llvm_mc
from inputs import Case
from measure import LARGE, seconds, table
from protocol import Client, Json, position, span

SMALL = 100
SCREEN = 60
REGISTER = re.compile(r"\b([sv]\d|[sv]\[|R\d|h?r\d)")
# These fire while typing, scrolling or moving the cursor.
FREQUENT = [
    "keystroke",
    "diagnostic",
    "inlayHint",
    "semanticTokens/range",
    "completion",
    "signatureHelp",
    "documentHighlight",
    "hover",
    "codeAction, automatic",
    "codeLens",
    "foldingRange",
    "documentSymbol",
]
COMMANDS = ["fixAll", "tighten", "resync", "serial", "moveDown", "report"]


class Session:
    """Types and asks as an editor would, and keeps the seconds that each answer took."""

    def __init__(self, binary: Path, path: Path, target: str) -> None:
        self.client = Client(binary, path, target)
        self.lines = self.client.text.split("\n")
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.timed("open", self.client.open)

    def timed(self, name: str, work: Callable[..., Json], *args: Json, **params: Json) -> None:
        started = time.perf_counter()
        work(*args, **params)
        self.seconds[name].append(time.perf_counter() - started)

    def ask(self, name: str, **params: Json) -> None:
        self.timed(name, self.client.ask, name.partition(",")[0], **params)

    def look(self, line: int, column: int) -> None:
        screen = span(max(line - SCREEN // 2, 0), 0, line + SCREEN // 2, 0)
        for name in ("inlayHint", "semanticTokens/range"):
            self.ask(name, range=screen)
        for name in ("completion", "signatureHelp", "documentHighlight", "hover"):
            self.ask(name, position=position(line, column))
        context = {"diagnostics": [], "triggerKind": 2}
        self.ask("codeAction, automatic", range=span(line, column, line, column), context=context)

    def visit(self, line: int) -> None:
        """Asks everything at a line, types a copy of it above it, and deletes that again."""
        text = self.lines[line]
        column = next(REGISTER.finditer(text)).start()
        cursor = position(line, column)
        self.look(line, column)
        self.ask("definition", position=cursor)
        self.ask("references", position=cursor, context={"includeDeclaration": True})
        context = {"diagnostics": [], "triggerKind": 1}
        self.ask("codeAction, invoked", range={"start": cursor, "end": cursor}, context=context)
        self.timed("keystroke", self.client.edit, span(line, 0, line, 0), "\n")
        for column, character in enumerate(text):
            self.timed("keystroke", self.client.edit, span(line, column, line, column), character)
            if column % 4 == 0:
                self.look(line, column + 1)
        self.timed("keystroke", self.client.edit, span(line, 0, line + 1, 0), "")
        for name in ("diagnostic", "codeLens", "foldingRange", "documentSymbol"):
            self.ask(name)
        self.timed("workspace/symbol", self.client.request, "workspace/symbol", query="l1")

    def run(self, places: int) -> dict[str, float]:
        """The 95th percentile of each request."""
        code = [index for index, text in enumerate(self.lines) if text.isascii() and REGISTER.search(text)]
        # The first lenses of a long file take a pass over it; later ones come from the last pause in typing.
        self.ask("codeLens, first")
        time.sleep(1 + len(self.lines) / 25_000)
        for line in random.Random(1).choices(code, k=places):
            self.visit(line)
        for line, text in list(filter(lambda it: re.fullmatch(r"\w+:", it[1]), enumerate(self.lines)))[:5]:
            self.ask("prepareRename", position=position(line, 0))
            self.timed("rename", self.rename, line, f"{text[:-1]}_new")
        self.ask("semanticTokens/full")
        for name in COMMANDS:
            at = span(code[len(code) // 2], 0, code[len(code) // 2], 0) if name == "moveDown" else None
            params = {"command": f"gpuasm.server.{name}", "arguments": [{**self.client.document, "range": at}]}
            self.timed(name, self.client.request, "workspace/executeCommand", **params)
        self.client.close()
        return {name: sorted(times)[int(len(times) * 0.95)] for name, times in self.seconds.items()}

    def rename(self, line: int, new: str) -> None:
        document = self.client.document
        self.client.request("textDocument/rename", textDocument=document, position=position(line, 0), newName=new)


def report(binary: Path, folder: Path, cases: list[Case], places: int = 20) -> None:
    """Prints a table for each size."""
    assembler = {
        it: seconds([*llvm_mc(it.target), "-filetype=null", it.file(binary, folder, LARGE)])[0]
        for it in {case.baseline for case in cases}
    }
    for size in (SMALL, LARGE):
        results = {it: Session(binary, it.file(binary, folder, size), it.target).run(places) for it in cases}
        rows = []
        for name in dict.fromkeys([*FREQUENT, *(name for result in results.values() for name in result)]):
            row = [f"`{name}`"]
            for case, result in results.items():
                cell = f"{result[name] * 1000:.1f}" if name in result else ""
                if size == LARGE and name in FREQUENT:
                    share = result[name] / assembler[case.baseline]
                    cell += f" ({share:.1%})"
                row.append(cell)
            rows.append(row)
        title = f"{size:,} instructions: p95 in ms"
        title += " (and over llvm-mc's time)" if size == LARGE else ""
        table(title, ["Request", *map(str, cases)], rows)
