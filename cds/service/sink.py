"""Where log lines go. A log that is full, closed or stuck loses lines, and stops nothing else."""

from __future__ import annotations

import atexit
import os
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread

from cds.service import metrics

_MOST_WAITING = 10_000
_FLUSH_SECONDS = 0.05


class Sink:
    def __init__(self) -> None:
        self._queue: SimpleQueue[bytes | Event] | None = None

    def detach(self) -> None:
        """From now on a thread does the writing, since a pipe that nobody reads blocks."""
        if self._queue is None:
            self._queue = SimpleQueue()
            Thread(target=_write_all, args=(self._queue,), name="log", daemon=True).start()
            atexit.register(self.flush, 1)

    def write(self, text: str) -> None:
        if self._queue is None:
            with suppress(OSError, ValueError):
                sys.stderr.write(text)
        elif self._queue.qsize() < _MOST_WAITING:
            self._queue.put(text.encode())
        else:
            metrics.LOST_LINES.inc()

    def flush(self, seconds: float = _FLUSH_SECONDS) -> None:
        if self._queue is not None and self._queue.qsize() < _MOST_WAITING:
            self._queue.put(written := Event())
            written.wait(seconds)


def _write_all(queue: SimpleQueue[bytes | Event]) -> None:
    while True:
        if isinstance(item := queue.get(), Event):
            item.set()
            continue
        try:
            while item:
                item = item[os.write(2, item) :]
        except OSError:
            metrics.LOST_LINES.inc()


sink = Sink()
