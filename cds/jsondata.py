"""JSON as we write it."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]


def without_empty(**fields: Any) -> Json:
    """Absent things are left out. Zero and false are values."""
    return {name: value for name, value in fields.items() if value or value == 0}
