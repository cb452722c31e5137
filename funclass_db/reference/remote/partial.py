"""An unfinished download, kept so that this process or a later one can go on with it."""

from pathlib import Path
from typing import Any

import orjson


class Partial:
    """The bytes so far, and beside them notes on what they are the start of."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.path = target.with_name(target.name + ".part")
        self._notes_path = target.with_name(target.name + ".part.json")

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def notes(self) -> dict[str, Any]:
        """Empty if there are none, or if a kill left them half written."""
        try:
            return dict(orjson.loads(self._notes_path.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return {}

    def note(self, **notes: object) -> None:
        self._notes_path.write_bytes(orjson.dumps(notes))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._notes_path.unlink(missing_ok=True)

    def finish(self) -> Path:
        self.path.replace(self.target)
        self.discard()
        return self.target
