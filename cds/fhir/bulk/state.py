"""What a download folder remembers, so that an export can be resumed."""

from __future__ import annotations

from pathlib import Path

from msgspec import DecodeError, Struct, json

from cds.errors import InputError

_NAME = ".export-state"


class State(Struct):
    """It holds no token."""

    kick_off: str
    status_url: str
    listing: str = ""  # a digest of the manifest that the files came from
    complete: bool = False

    def save(self, folder: Path) -> None:
        draft = folder / f"{_NAME}.part"
        draft.touch(0o600)
        draft.write_bytes(json.encode(self))
        draft.replace(folder / _NAME)


def load_state(folder: Path) -> State | None:
    try:
        return json.decode((folder / _NAME).read_bytes(), type=State)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except DecodeError:
        raise InputError(f"{folder / _NAME}: it is damaged; export into an empty folder") from None


def forget_state(folder: Path) -> None:
    (folder / _NAME).unlink(missing_ok=True)


def refuse_unfinished(folder: Path) -> None:
    """Half an export would read as charts with fewer admissions."""
    if (state := load_state(folder)) and not state.complete:
        raise InputError(f"{folder}: its download is unfinished; run the --fhir command again")
