"""Files that must not outlast a run that fails or is stopped."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp, mkstemp
from types import FrameType

from cds.errors import InputError

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def orderly_exit() -> Iterator[None]:
    """A signal to stop unwinds the stack, and a second one cannot interrupt the clearing up.

    A file that cannot be read or written becomes an error that names it.
    """
    in_main = threading.current_thread() is threading.main_thread()
    # Under nohup, a hang-up is ignored and must stay so.
    stops = [each for each in _STOPS if in_main and signal.getsignal(each) != signal.SIG_IGN]

    def stop(number: int, frame: FrameType | None) -> None:
        for each in stops:
            signal.signal(each, signal.SIG_IGN)
        raise SystemExit(128 + number)

    before = {each: signal.signal(each, stop) for each in stops}
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError("the disk is full; free some space, or give --work-dir") from None
        where = f"{error.filename}: " if error.filename else ""
        raise InputError(f"{where}{error.strerror or error}") from None
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


@contextmanager
def private_folder(parent: Path | None) -> Iterator[Path]:
    if parent and not parent.is_dir():
        raise InputError(f"--work-dir: {parent} is not a folder")
    folder = Path(mkdtemp(prefix="cds-", dir=parent)).absolute()
    try:
        yield folder
    finally:
        # Once it is renamed, a cluster's straggling task can add nothing to it.
        doomed = folder.rename(folder.with_suffix(".done"))
        try:
            shutil.rmtree(doomed)
        finally:
            shutil.rmtree(doomed, ignore_errors=True)  # in case a signal came just then


@contextmanager
def whole_or_nothing(targets: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """A private draft for each target. They take the targets' names only if all goes well."""
    drafts: dict[Path, Path] = {}
    try:
        for target in targets:
            drafts[target] = _draft(target)
        yield drafts
        for draft in drafts.values():
            with draft.open("ab") as file:
                os.fsync(file.fileno())
        for target, draft in drafts.items():
            draft.replace(target.resolve())
            _sync_folder(target.resolve().parent)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """So that a new name survives a power cut. Windows and some file systems refuse."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _draft(target: Path) -> Path:
    if target.exists() and not target.is_file():
        raise InputError(f"{target}: it is not an ordinary file, so it cannot be written")
    try:
        handle, name = mkstemp(".part", f".{target.name}.", target.resolve().parent)
    except OSError as error:
        raise InputError(f"{target}: cannot be written: {error.strerror}") from None
    os.close(handle)
    return Path(name)
