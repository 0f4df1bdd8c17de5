"""Codex's session log."""

from collections.abc import Sequence

from .log import Log, Record, dumps, iso
from .text import Text

MODEL = "gpt-5-codex"


class CodexLog(Log):
    """Current rollouts use item_completed events and call tools from a script; older ones do neither."""

    def __init__(
        self,
        text: Text,
        session_id: str,
        cwd: str,
        start: float,
        parent: Log | None = None,
    ) -> None:
        super().__init__(text, session_id, cwd, start, parent)
        self.version = "0.177.4" if self.current else "0.130.0"
        self.turn, self.tokens = None, 0
        day, second = (
            iso(start)[:10].replace("-", "/"),
            iso(start)[:19].replace(":", "-"),
        )
        self.path = f".codex/sessions/{day}/rollout-{second}-{self.id}.jsonl"
        spawn = parent and {
            "subagent": {"thread_spawn": {"parent_thread_id": parent.id, "depth": 1}}
        }
        self.meta = {
            **({"forked_from_id": parent.id} if parent and self.current else {}),
            "session_id": parent.id if parent else self.id,
            "id": self.id,
            "timestamp": iso(start),
            "cwd": cwd,
            "originator": "codex-tui",
            "cli_version": self.version,
            "source": spawn or "cli",
            "thread_source": "subagent" if parent else "user",
            "model_provider": "openai",
            "base_instructions": {"text": text.pool[:18000]},
            "history_mode": "paginated" if self.current else "legacy",
            "git": {"branch": "main"},
        }
        self.entry("session_meta", self.meta)
        if (
            parent and self.current
        ):  # a sub-agent's log starts with a replay of its parent
            self.entry("session_meta", parent.meta)
            self.event("task_started", turn_id=parent.turn)
            self.message("user", parent.last_prompt)
            self.event("turn_aborted", turn_id=parent.turn, reason="interrupted")

    def entry(self, kind: str, payload: Record) -> None:
        ordinal = {"ordinal": len(self.lines)} if self.current else {}
        self.add(
            {"timestamp": self.tick(1), **ordinal, "type": kind, "payload": payload}
        )

    def event(self, kind: str, **fields: object) -> None:
        self.entry("event_msg", {"type": kind, **fields})

    def item(self, kind: str, **fields: object) -> None:
        self.event(
            "item_completed",
            thread_id=self.id,
            turn_id=self.turn,
            item={"type": kind, "id": self.text.uuid(), **fields},
            completed_at_ms=int(self.clock * 1000),
        )

    def message(
        self, role: str, body: str, extra: Sequence[Record] = (), **fields: object
    ) -> None:
        part = {
            "type": "output_text" if role == "assistant" else "input_text",
            "text": body,
        }
        self.entry(
            "response_item",
            {"type": "message", "role": role, "content": [part, *extra], **fields},
        )

    def call(self, name: str, arguments: Record) -> str:
        call_id = "call_" + self.text.chars(24)
        self.entry(
            "response_item",
            {
                "type": "function_call",
                "name": name,
                "arguments": dumps(arguments),
                "call_id": call_id,
            },
        )
        return call_id

    def custom_call(self, name: str, source: str) -> str:
        call_id = "call_" + self.text.chars(24)
        self.entry(
            "response_item",
            {
                "type": "custom_tool_call",
                "status": "completed",
                "call_id": call_id,
                "name": name,
                "input": source,
            },
        )
        return call_id

    def script(self, tool: str, argument: object) -> str:
        return self.custom_call("exec", f"text(await tools.{tool}({dumps(argument)}));")

    def script_result(self, call_id: str, value: object) -> None:
        parts = ["Script completed\nWall time 0.3 seconds\nOutput:\n", dumps(value)]
        self.result(
            call_id,
            [{"type": "input_text", "text": part} for part in parts],
            "custom_tool_call_output",
        )

    def result(
        self, call_id: str, output: object, kind: str = "function_call_output"
    ) -> None:
        self.entry(
            "response_item", {"type": kind, "call_id": call_id, "output": output}
        )
        self.tokens += 1
        usage = {
            "input_tokens": 9000,
            "cached_input_tokens": 8000,
            "output_tokens": 200,
            "reasoning_output_tokens": 60,
            "total_tokens": 9200,
        }
        self.event(
            "token_count",
            info={
                "total_token_usage": {k: v * self.tokens for k, v in usage.items()},
                "last_token_usage": usage,
                "model_context_window": 258400,
            },
            rate_limits=None,
        )

    def request(self, body: str, image: str | None = None) -> None:
        first, self.turn, self.last_prompt = self.turn is None, self.text.uuid(), body
        self.event(
            "task_started",
            turn_id=self.turn,
            started_at=int(self.clock),
            model_context_window=258400,
        )
        if first and self.current:
            self.entry(
                "response_item",
                {
                    "type": "additional_tools",
                    "role": "developer",
                    "tools": [
                        {
                            "type": "custom",
                            "name": "exec",
                            "description": self.text.pool[:20000],
                        }
                    ],
                },
            )
            self.message("developer", self.meta["base_instructions"]["text"])
        if first:
            self.message(
                "developer",
                "<permissions instructions>\nWorkspace only.\n</permissions instructions>",
            )
            self.message(
                "user",
                f"# AGENTS.md instructions for {self.cwd}\n\n<INSTRUCTIONS>\n"
                f"{self.text.prose('en', 150)}\n</INSTRUCTIONS>",
            )
            self.noise("en")
        self.entry(
            "turn_context",
            {
                "turn_id": self.turn,
                "cwd": self.cwd,
                "approval_policy": "on-request",
                "sandbox_policy": {"type": "workspace-write"},
                "model": MODEL,
            },
        )
        images = (
            [{"type": "input_image", "image_url": "data:image/png;base64," + image}]
            if image
            else []
        )
        self.message("user", body, images)
        if self.current:
            self.item(
                "UserMessage",
                content=[{"type": "text", "text": body, "text_elements": []}],
            )
        else:
            self.event(
                "user_message",
                message=body,
                images=[],
                local_images=[],
                text_elements=[],
            )

    def noise(self, lang: str) -> None:
        self.message(
            "user",
            f"<environment_context>\n  <cwd>{self.cwd}</cwd>\n</environment_context>",
        )

    def think(self) -> None:
        self.entry(
            "response_item",
            {
                "type": "reasoning",
                "summary": [],
                "encrypted_content": self.text.blob(1400),
            },
        )

    def say(self, body: str, phase: str = "commentary") -> None:
        if self.current:
            self.item(
                "AgentMessage", content=[{"type": "Text", "text": body}], phase=phase
            )
        else:
            self.event("agent_message", message=body, phase=phase)
        self.message("assistant", body, phase=phase)

    def run(self, command: str, output: str | None) -> None:
        call_id = (self.script if self.current else self.call)(
            "exec_command", {"cmd": command}
        )
        if output is None:
            return
        if self.current:
            self.item(
                "CommandExecution",
                command=["/bin/bash", "-lc", command],
                cwd="file://" + self.cwd,
                status="completed",
                aggregated_output=output,
                exit_code=0,
            )
            self.script_result(call_id, {"exit_code": 0, "output": output})
        else:
            self.result(
                call_id,
                "Wall time: 0.2000 seconds\nProcess exited with code 0\nOutput:\n"
                + output,
            )

    def read(self, path: str, content: str) -> None:
        self.run("sed -n 1,200p " + path, content)

    def edit(self, path: str, old: str, new: str, failed: bool) -> None:
        short = path[len(self.cwd) + 1 :]
        diff = "@@\n" + "".join(
            sign + line
            for sign, side in (("-", old), ("+", new))
            for line in side.splitlines(True)
        )
        patch = f"*** Begin Patch\n*** Update File: {short}\n{diff}*** End Patch\n"
        report = (
            "patch rejected"
            if failed
            else f"Success. Updated the following files:\nM {short}\n"
        )
        outcome = {
            "changes": {
                path: {"type": "update", "unified_diff": diff, "move_path": None}
            },
            "status": "declined" if failed else "completed",
            "stdout": report,
            "stderr": "",
        }
        if self.current:
            call_id = self.script("apply_patch", patch)
            self.item("FileChange", **outcome)
            self.script_result(call_id, report)
        else:
            call_id = self.custom_call("apply_patch", patch)
            self.event(
                "patch_apply_end",
                call_id=call_id,
                turn_id=self.turn,
                success=not failed,
                **outcome,
            )
            self.result(call_id, report, "custom_tool_call_output")

    def delegate(self, child: Log, prompt: str, report: str) -> None:
        self.result(
            self.call("spawn_agent", {"message": prompt}), dumps({"agent_id": child.id})
        )
        self.clock = max(self.clock, child.clock)
        if self.current:
            self.entry(
                "response_item",
                {
                    "type": "agent_message",
                    "author": "/root/helper",
                    "recipient": "/root",
                    "content": [{"type": "input_text", "text": report}],
                },
            )
        else:
            notice = dumps({"agent_path": child.id, "status": {"completed": report}})
            self.message(
                "user", f"<subagent_notification>\n{notice}\n</subagent_notification>"
            )

    def answer(self, body: str) -> None:
        self.say(body, "final_answer")
        self.event(
            "task_complete",
            turn_id=self.turn,
            last_agent_message=body,
            duration_ms=41000,
        )

    def interrupt(self) -> None:
        self.message(
            "user", "<turn_aborted>\nThe user stopped this turn.\n</turn_aborted>"
        )
        self.event("turn_aborted", turn_id=self.turn, reason="interrupted")

    def fail(self) -> None:
        self.event(
            "task_complete",
            turn_id=self.turn,
            last_agent_message=None,
            error={"message": "stream disconnected before completion"},
        )

    def close(self, title: str) -> None:
        """Codex keeps titles outside the rollout."""
