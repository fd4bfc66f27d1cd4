"""Enough of a POSIX shell that badly quoted text goes wrong here as it would on a phone. It runs nothing real."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_SUBSTITUTION = r"\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`"
_EXPANSION = rf"{_SUBSTITUTION}|\$\{{\w+\}}|\$(?:[A-Za-z_]\w*|[\d?])"
_PIECE = rf"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|{_EXPANSION}|[^ \t\n;&|<>()'"`\\]"""
_TOKEN = re.compile(
    rf"[ \t]+|#[^\n]*|(?P<operator>&&|\|\||[;&|\n])|(?P<redirect>\d?(?:>&|>>|>|<))|(?P<word>(?:{_PIECE})+)", re.DOTALL
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class ExitError(Exception):
    """Raised by a command to end with a status other than 0."""

    def __init__(self, status, text=""):
        self.status = status
        self.text = text


@dataclass(frozen=True)
class Process:
    """What a command is given. It returns its output as text or bytes, or raises `ExitError`."""

    argv: tuple[str, ...]
    stdin: bytes
    environment: dict[str, str]
    write: Callable[[bytes], object]
    """For output that cannot wait until the command ends."""
    wait_for_hangup: Callable[[], object]
    """Block until the host closes the stream."""

    def option(self, flag):
        values = self.options(flag)
        return values[-1] if values else None

    def options(self, flag):
        return [value for name, value in zip(self.argv, self.argv[1:], strict=False) if name == flag]


class Shell:
    def __init__(self, execute, files, wait_for_hangup):
        self._execute = execute
        self._files = files
        self._wait_for_hangup = wait_for_hangup
        self._variables = {"HOME": "/", "?": "0"}

    def run(self, script, write):
        """Returns the exit status."""
        try:
            commands = _parse(script)
        except SyntaxError as error:
            write(f"/system/bin/sh: syntax error: {error}\n".encode())
            return 1
        before, piped, skipping = ";", b"", False
        for tokens, after in commands:
            if before != "|":
                failed = self._variables["?"] != "0"
                skipping, piped = (before == "&&" and failed) or (before == "||" and not failed), b""
            if tokens and not skipping:
                output = bytearray()
                self._variables["?"] = str(self._command(tokens, piped, output.extend if after == "|" else write))
                piped = bytes(output)
            before = after
        return int(self._variables["?"])

    def _command(self, tokens, stdin, write):
        argv, environment, tokens = [], {}, iter(tokens)
        for kind, text in tokens:
            if kind == "redirect":
                target = "".join(self._expand(next(tokens, ("word", ""))[1]))
                if text in (">", ">>", "1>"):
                    write = self._files.setdefault(target, bytearray()).extend
            elif not argv and _ASSIGNMENT.match(text):
                name, _, value = " ".join(self._expand(text)).partition("=")
                environment[name] = value
            else:
                argv += self._expand(text)
        if not argv:
            self._variables |= environment
            return 0
        try:
            status, output = 0, self._execute(Process(tuple(argv), stdin, environment, write, self._wait_for_hangup))
        except ExitError as error:
            status, output = error.status, error.text
        if isinstance(output, str):
            output = (output if output.endswith("\n") or not output else f"{output}\n").encode()
        write(output or b"")
        return status

    def _expand(self, word):
        """The arguments that one word becomes. What is expanded outside quotes is split at white space."""
        fields = [None]
        for piece in re.findall(_PIECE, word, re.DOTALL):
            if re.fullmatch(_EXPANSION, piece, re.DOTALL):
                first, *rest = re.split(r"[ \t\n]+", self._value(piece))
                fields[-1] = (fields[-1] or "") + first if first else fields[-1]
                fields += [part or None for part in rest]
            else:
                fields[-1] = (fields[-1] or "") + self._literal(piece)
        return [field for field in fields if field is not None]

    def _literal(self, piece):
        if piece[0] == "'":
            return piece[1:-1]
        if piece[0] == '"':
            return re.sub(rf'\\[$`"\\\n]|{_EXPANSION}', lambda found: self._literal(found[0]), piece[1:-1])
        if piece[0] == "\\":
            return piece[1:].replace("\n", "")
        return self._value(piece) if len(piece) > 1 else piece

    def _value(self, expansion):
        if not expansion.startswith(("$(", "`")):
            return self._variables.get(expansion.strip("${}"), "")
        output = bytearray()
        self.run(expansion.removeprefix("$")[1:-1], output.extend)
        return output.decode().rstrip("\n")


def _parse(script):
    """Each simple command's tokens, with the operator after it."""
    commands, tokens, position = [], [], 0
    while position < len(script):
        token = _TOKEN.match(script, position)
        if not token:
            raise SyntaxError(f"unexpected {script[position]!r}")
        position = token.end()
        if token.lastgroup == "operator":
            commands.append((tokens, token[0]))
            tokens = []
        elif token.lastgroup:
            tokens.append((token.lastgroup, token[0]))
    return [*commands, (tokens, ";")]
