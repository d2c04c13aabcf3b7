"""A small language client."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = Any


def position(line: int, column: int) -> Json:
    return {"line": line, "character": column}


def span(line: int, column: int, end_line: int, end_column: int) -> Json:
    return {"start": position(line, column), "end": position(end_line, end_column)}


class Client:
    """A server with one file open."""

    def __init__(self, binary: Path, path: Path, target: str | None = None) -> None:
        self.server = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.server.stdin and self.server.stdout
        self.input, self.output = self.server.stdin, self.server.stdout
        self.last_id, self.version = 0, 1
        self.document = {"uri": path.resolve().as_uri()}
        self.text = path.read_text()
        tokens = {"requests": {"range": True}, "tokenTypes": [], "tokenModifiers": [], "formats": ["relative"]}
        capabilities = {"textDocument": {"semanticTokens": tokens, "codeAction": {"disabledSupport": True}}}
        self.request("initialize", capabilities=capabilities, initializationOptions={"target": target})
        self.send(method="initialized", params={})

    def send(self, **message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Json:
        length = int(self.output.readline().removeprefix(b"Content-Length:"))
        self.output.readline()
        message = json.loads(self.output.read(length))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result={"applied": True})
        return message

    def request(self, method: str, **params: Json) -> Json:
        """The whole response. An edit that the server asks for is acknowledged, but not applied."""
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != self.last_id:
            pass
        return message

    def ask(self, method: str, **params: Json) -> Json:
        return self.request(f"textDocument/{method}", textDocument=self.document, **params)["result"]

    def diagnostics(self) -> Json:
        while (params := self.receive().get("params") or {}).get("version") != self.version:
            pass
        return params["diagnostics"]

    def open(self) -> Json:
        item = {**self.document, "languageId": "asm", "version": self.version, "text": self.text}
        self.send(method="textDocument/didOpen", params={"textDocument": item})
        return self.diagnostics()

    def edit(self, where: Json, text: str) -> Json:
        self.version += 1
        document, change = {**self.document, "version": self.version}, {"range": where, "text": text}
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [change]})
        return self.diagnostics()

    def close(self) -> None:
        self.input.close()
        self.server.wait()
