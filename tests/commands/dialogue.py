"""A program that is talked to a line at a time."""

import queue
import subprocess
import threading

PATIENCE = 120


class Dialogue:
    """Use it in `with`, which ends the program."""

    def __init__(self, *call: object) -> None:
        self.process = subprocess.Popen(
            list(map(str, call)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            encoding="utf-8", bufsize=1,
        )
        self.lines: queue.Queue[str | None] = queue.Queue()
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def __enter__(self) -> "Dialogue":
        return self

    def __exit__(self, *failure: object) -> None:
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)

    def read(self) -> None:
        for line in self.process.stdout or ():
            self.lines.put(line.rstrip("\n"))
        self.lines.put(None)

    def say(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def hear(self) -> str:
        line = self.lines.get(timeout=PATIENCE)
        if line is None:
            raise EOFError(f"{self.process.args!r} has ended")
        return line

    def until(self, start: str) -> list[str]:
        """Returns the lines up to and including the first that starts so."""
        lines = [self.hear()]
        while not lines[-1].startswith(start):
            lines.append(self.hear())
        return lines

    def gtp(self, command: str) -> str:
        """Returns the result of a GTP command, which must succeed."""
        self.say(command)
        response = "\n".join(iter(self.hear, ""))
        assert response.startswith("="), f"{self.process.args!r}: {command}: {response}"
        return response[1:].strip()
