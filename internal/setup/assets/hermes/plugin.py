# Written by soloflow-mcp setup.
# Delete the line above to keep your edits; otherwise setup replaces the file.
"""The /soloflow command. It hands its words to the binary and shows the answer."""

import os
import shlex
import subprocess
from typing import Any

from hermes_cli.config import load_config  # type: ignore[import-not-found]

ACTIONS = (
    "begin",
    "end",
    "propose",
    "generate",
    "dismiss",
    "list",
    "skills",
    "status",
    "queue",
    "clear",
)
USAGE = (
    f"Usage: /soloflow {'|'.join(ACTIONS)} [NAME]\n"
    "generate shows a skill, and installs it when you add --yes."
)
TIMEOUT_SECONDS = 120


def run(typed: str) -> str:
    """Run the binary that is registered as the MCP server, on the same data."""
    try:
        words = shlex.split(typed)
    except ValueError as error:
        return f"{error}.\n{USAGE}"
    action = words[0].lower() if words else ""
    if action not in ACTIONS:
        return USAGE
    command = ["propose"] if action == "propose" else ["skill", action]
    server = (load_config().get("mcp_servers") or {}).get("soloflow") or {}
    overrides = {name: str(value) for name, value in (server.get("env") or {}).items()}
    try:
        done = subprocess.run(
            [server.get("command", "soloflow-mcp"), *command, *words[1:]],
            env=os.environ | overrides,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"SoloFlow did not answer: {error}\nRun `soloflow-mcp doctor`."
    return (done.stdout + done.stderr).strip()


def register(ctx: Any) -> None:
    """Hermes calls this when it loads the plugin."""
    ctx.register_command("soloflow", run, "Turn repeated work into skills")
