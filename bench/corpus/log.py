"""What the two clients' logs have in common."""

from __future__ import annotations

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .text import Text

Record = dict[str, Any]

dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def iso(t: float) -> str:
    return datetime.fromtimestamp(t, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class Log:
    """One JSONL file with its own clock. Subclasses speak one client's format."""

    path: str
    agent: str | None
    meta: Record
    turn: str | None

    def __init__(
        self, text: Text, session_id: str, cwd: str, start: float, parent: Log | None
    ) -> None:
        self.text, self.id, self.cwd, self.clock = text, session_id, cwd, start
        self.current: bool = parent.current if parent else text.rng.random() < 0.6
        self.lines: list[str] = []
        self.last_prompt = ""

    def tick(self, seconds: float = 2.0) -> str:
        self.clock = round(self.clock + 0.01 + self.text.rng.random() * seconds, 3)
        return iso(self.clock)

    def add(self, record: Record) -> None:
        self.lines.append(dumps(record))

    def save(self, home: Path, torn: bool = False) -> int:
        path = home / self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        tail = self.lines[-1][:40] if torn else ""  # a record cut off mid-write
        size = path.write_bytes(("\n".join(self.lines) + "\n" + tail).encode())
        os.utime(path, (self.clock, self.clock))
        return size
