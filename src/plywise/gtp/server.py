"""GTP's framing: commands in, replies out, and analysis that streams until the next command."""

import inspect
import queue
import re
import threading
from collections.abc import Callable, Generator, Mapping
from typing import TextIO

from plywise.errors import InputError, PlywiseError

MAX_LINE = 10_000

Reply = str | Generator[str, None, None] | None
"""A generator's lines are sent as they come."""


class Server:
    def __init__(self, source: TextIO, sink: TextIO) -> None:
        self._source, self._sink = source, sink
        self._lines: queue.Queue[list[str] | None] = queue.Queue(1)

    def is_interrupted(self) -> bool:
        """Whether another line, or the end of the input, is waiting."""
        return not self._lines.empty()

    def serve(self, engine: Mapping[str, Callable[..., Reply]]) -> None:
        """Answer commands until `quit`. Each of the engine's takes its arguments as text."""
        commands: dict[str, Callable[..., Reply]] = {
            "protocol_version": lambda: "2",
            "known_command": lambda name: str(name in commands).lower(),
            "list_commands": lambda: "\n".join(sorted(commands)),
            "quit": lambda: None,
            **engine,
        }
        threading.Thread(target=self._read, daemon=True).start()
        for words in filter(None, iter(self._lines.get, None)):
            number = words.pop(0) if words[0].isdecimal() else ""
            name, *arguments = words or [""]
            try:
                self._reply(f"={number}", _call(commands, name, arguments))
            except PlywiseError as error:
                self._reply(f"?{number}", " ".join(str(error).split()))
            if name == "quit":
                return

    def _read(self) -> None:
        while line := self._source.readline(MAX_LINE):
            rest = line
            while len(rest) == MAX_LINE and not rest.endswith("\n"):
                line, rest = "line-too-long", self._source.readline(MAX_LINE)
            words = re.sub(r"#.*|[\x00-\x08\x0b-\x1f\x7f\ufeff]", "", line).split()
            self._lines.put(words)  # Even an empty line ends an analysis.
            if "quit" in words[:2] and (words[0] == "quit" or words[0].isdecimal()):
                break  # A thread that still waits on standard input would upset Python's exit.
        self._lines.put(None)

    def _reply(self, status: str, reply: Reply) -> None:
        if isinstance(reply, Generator):
            print(status, file=self._sink, flush=True)
            for line in filter(None, reply):
                print(line, file=self._sink, flush=True)
        else:
            print(status, reply or "", file=self._sink)
        print(file=self._sink, flush=True)


def _call(commands: Mapping[str, Callable[..., Reply]], name: str, arguments: list[str]) -> Reply:
    if name not in commands:
        raise InputError("unknown command")
    try:
        inspect.signature(commands[name]).bind(*arguments)
    except TypeError as error:
        raise InputError("syntax error") from error
    return commands[name](*arguments)
