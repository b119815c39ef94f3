"""Keeps a worker process from outliving the one that started it."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable
from threading import Thread


def end_with_parent(last_act: Callable[[], object] = lambda: None) -> None:
    """However the parent ends, SIGKILL included."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            try:
                last_act()
            finally:
                os._exit(1)

    Thread(target=watch, daemon=True).start()
