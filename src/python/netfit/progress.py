"""Passes on what a running netfit prints, to a terminal, a notebook or a log."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import sys
import termios
import tty
from fcntl import ioctl
from struct import pack

# netfit draws its bar by going to the start of the line, and erasing what follows.
BAR_OR_LINE = re.compile(r"\r([^\r\n]*)\x1b\[K|([^\r\n]*)\r?\n")
NOTEBOOK_COLUMNS = 100


class Progress:
    """netfit writes to `writing`, which is a terminal where a bar can be shown."""

    def __init__(self, quiet: bool) -> None:
        notebook = "ipykernel" in sys.modules
        # A notebook shows standard error in red.
        self.shown = None if quiet else sys.stdout if notebook else sys.stderr
        if quiet or notebook or sys.stderr.isatty():
            self.reading, self.writing = os.openpty()
            tty.setraw(self.writing)
            columns = NOTEBOOK_COLUMNS if notebook else shutil.get_terminal_size().columns
            ioctl(self.writing, termios.TIOCSWINSZ, pack("4H", 1, columns, 0, 0))
        else:
            self.reading, self.writing = os.pipe()
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.lines: list[str] = []
        self.pending = ""
        self.bar = ""

    def take(self) -> bool:
        """Shows what has arrived. False at the end."""
        try:
            chunk = os.read(self.reading, 1 << 16)
        except OSError:  # how a terminal ends
            chunk = b""
        self.pending += self.decoder.decode(chunk) if chunk else "\n" * bool(self.pending)
        while found := BAR_OR_LINE.search(self.pending):
            self.pending = self.pending[:found.start()] + self.pending[found.end():]
            self.draw(found[1] or "")
            if found[2] is not None:
                self.lines.append(found[2])
                self.show(found[2] + "\n")
        return bool(chunk)

    def draw(self, bar: str) -> None:
        """With spaces, since a notebook cannot erase."""
        if bar != self.bar:
            self.show(f"\r{bar.ljust(len(self.bar))}" + ("" if bar else "\r"))
        self.bar = bar

    def show(self, text: str) -> None:
        if self.shown:
            encoding = self.shown.encoding or "utf-8"
            self.shown.write(text.encode(encoding, "replace").decode(encoding))
            self.shown.flush()
