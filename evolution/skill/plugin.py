"""Adds /run-NAME, which runs the routine in routine.json as a SoloFlow workflow.

It is a command and not a tool: typing it is a person's consent to run the steps.
"""

import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

ROUTINE = json.loads(Path(__file__).with_name("routine.json").read_text("utf-8"))
COMMAND = f"run-{ROUTINE['name']}"


def usage() -> str:
    """Show the steps and how to start them."""
    steps = [f"{number}. {text}" for number, text in enumerate(ROUTINE["steps"], 1)]
    inputs = [f"{name}=VALUE" for name in ROUTINE["required"]]
    start = " ".join([f"/{COMMAND}", *inputs, "--yes"])
    return "\n".join([*steps, f"To run these in {folder()}: {start}"])


def folder() -> str:
    """Return the folder in which Hermes runs commands."""
    return os.environ.get("TERMINAL_CWD") or os.getcwd()


def run(typed: str) -> str:
    """Run the workflow. Each value is one argument, and no shell sees it."""
    try:
        words = shlex.split(typed)
    except ValueError as error:
        return f"{error}.\n{usage()}"
    inputs = [word for word in words if word != "--yes"]
    if "--yes" not in words or any("=" not in word for word in inputs):
        return usage()
    try:
        done = subprocess.run(
            [ROUTINE["executable"], "run", ROUTINE["template"]]
            + [f"--input={word}" for word in inputs],
            cwd=folder(),
            env=os.environ | {"SOLOFLOW_HOME": ROUTINE["data"]},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        return f"SoloFlow did not start: {error}\nGenerate the skill again."
    return (done.stdout + done.stderr).strip()


def register(ctx: Any) -> None:
    """Hermes calls this when it loads the plugin."""
    ctx.register_command(COMMAND, run, ROUTINE["description"])
