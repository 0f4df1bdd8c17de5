"""Claude Code's session log."""

import re

from .log import Log, Record, iso
from .text import Text

MODEL = "claude-sonnet-4-5"


class ClaudeLog(Log):
    def __init__(
        self,
        text: Text,
        session_id: str,
        cwd: str,
        start: float,
        parent: Log | None = None,
    ) -> None:
        super().__init__(text, parent.id if parent else session_id, cwd, start, parent)
        self.version = "2.1.358" if self.current else "2.1.140"
        self.agent = session_id.replace("-", "")[:17] if parent else None
        self.previous: str | None = None
        self.prompt_id: str | None = None
        folder = ".claude/projects/" + re.sub(r"[^A-Za-z0-9]", "-", cwd)
        name = f"{self.id}/subagents/agent-{self.agent}" if parent else self.id
        self.path = f"{folder}/{name}.jsonl"

    def entry(self, before: Record, after: Record | None = None) -> None:
        own = self.text.uuid()
        self.add(
            {
                "parentUuid": self.previous,
                "isSidechain": bool(self.agent),
                **({"agentId": self.agent} if self.agent else {}),
                **before,
                "uuid": own,
                "timestamp": self.tick(),
                **(after or {}),
                "userType": "external",
                "entrypoint": "cli",
                "cwd": self.cwd,
                "sessionId": self.id,
                "version": self.version,
                "gitBranch": "main",
            }
        )
        self.previous = own

    def user(
        self, content: object, flags: Record | None = None, after: Record | None = None
    ) -> None:
        self.entry(
            {
                "promptId": self.prompt_id or self.text.uuid(),
                "type": "user",
                "message": {"role": "user", "content": content},
                **(flags or {}),
            },
            after,
        )

    def assistant(
        self,
        block: Record,
        stop: str,
        model: str = MODEL,
        after: Record | None = None,
    ) -> None:
        usage = {
            "input_tokens": 4,
            "cache_creation_input_tokens": 1200,
            "cache_read_input_tokens": 48000,
            "output_tokens": self.text.rng.randint(20, 900),
            "service_tier": "standard",
        }
        message = {
            "model": model,
            "id": "msg_" + self.text.chars(24),
            "type": "message",
            "role": "assistant",
            "content": [block],
            "stop_reason": stop,
            "stop_sequence": None,
            "usage": usage,
        }
        self.entry(
            {
                "message": message,
                "requestId": "req_" + self.text.chars(24),
                "type": "assistant",
            },
            after,
        )

    def call(self, name: str, arguments: Record) -> str:
        call_id = "toolu_" + self.text.chars(24)
        self.assistant(
            {"type": "tool_use", "id": call_id, "name": name, "input": arguments},
            "tool_use",
        )
        return call_id

    def result(
        self, call_id: str, content: object, detail: object, failed: bool = False
    ) -> None:
        block = {"tool_use_id": call_id, "type": "tool_result", "content": content}
        self.user(
            [{**block, "is_error": True} if failed else block],
            after={"toolUseResult": detail, "sourceToolAssistantUUID": self.previous},
        )

    def request(self, body: str, image: str | None = None) -> None:
        first, self.prompt_id, self.last_prompt = (
            self.prompt_id is None,
            self.text.uuid(),
            body,
        )
        content: object = body
        if image:
            content = [
                {"type": "text", "text": body},
                {
                    "type": "image",
                    "source": {
                        "type": "base64",
                        "media_type": "image/png",
                        "data": image,
                    },
                },
            ]
        if self.agent:
            self.user(content)
            return
        self.add(
            {
                "type": "file-history-snapshot",
                "messageId": self.prompt_id,
                "snapshot": {
                    "messageId": self.prompt_id,
                    "trackedFileBackups": {},
                    "timestamp": iso(self.clock),
                },
                "isSnapshotUpdate": False,
            }
        )
        origin: Record = {
            "origin": {"kind": "human"},
            "promptSource": "typed",
            "turnOrigin": "human",
        }
        self.user(
            content,
            after={"permissionMode": "default", **(origin if self.current else {})},
        )
        if not self.current:
            return
        if first:
            pool = self.text.pool
            self.attach(
                {"type": "skill_listing", "content": pool[:14000], "skillCount": 15}
            )
            self.attach({"type": "prompt_snapshot", "systemPrompt": [pool[:30000]]})
            self.add(
                {
                    "type": "api-request-shape",
                    "sessionId": self.id,
                    "shapeHash": self.text.blob(64),
                    "timestamp": self.tick(),
                    "shape": {"system": [{"type": "text", "text": pool[:40000]}]},
                }
            )
        self.add(
            {
                "type": "api-request-blob",
                "sessionId": self.id,
                "hash": self.text.blob(64),
                "message": {
                    "role": "user",
                    "content": [{"type": "text", "text": self.last_prompt}],
                },
            }
        )

    def attach(self, attachment: Record) -> None:
        self.entry({"attachment": attachment, "type": "attachment"})

    def queue(self, body: str) -> None:
        """A request typed while the agent is working."""
        self.add(
            {
                "type": "queue-operation",
                "operation": "enqueue",
                "timestamp": self.tick(),
                "sessionId": self.id,
                "content": body,
            }
        )
        self.attach(
            {
                "type": "queued_command",
                "prompt": body,
                "commandMode": "prompt",
                "origin": {"kind": "human"},
            }
        )

    def noise(self, lang: str) -> None:
        kind = self.text.rng.randrange(3)
        if kind == 0:
            self.user(
                "<local-command-caveat>Local command output follows.</local-command-caveat>",
                {"isMeta": True},
            )
            self.user(
                "<command-name>/model</command-name>\n<command-message>model</command-message>\n"
                "<command-args></command-args>"
            )
            self.user("<local-command-stdout>Model unchanged</local-command-stdout>")
        elif kind == 1:
            self.user(
                "<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>\n"
                "</task-notification>",
                after={
                    "origin": {"kind": "task-notification"},
                    "promptSource": "system",
                },
            )
        else:
            self.entry(
                {
                    "type": "system",
                    "subtype": "compact_boundary",
                    "content": "Conversation compacted",
                    "compactMetadata": {"trigger": "auto", "preTokens": 160000},
                }
            )
            self.user(
                "This session is being continued from a previous conversation. "
                + self.text.prose(lang, 500),
                {"isVisibleInTranscriptOnly": True, "isCompactSummary": True},
            )

    def think(self) -> None:
        self.assistant(
            {
                "type": "thinking",
                "thinking": self.text.prose("en", 30),
                "signature": self.text.blob(600),
            },
            "tool_use",
        )

    def say(self, body: str) -> None:
        self.assistant({"type": "text", "text": body}, "tool_use")

    def run(self, command: str, output: str | None) -> None:
        call_id = self.call("Bash", {"command": command, "description": "Run a check"})
        if output is not None:
            self.result(
                call_id,
                output,
                {
                    "stdout": output,
                    "stderr": "",
                    "interrupted": False,
                    "isImage": False,
                },
            )

    def read(self, path: str, content: str) -> None:
        lines = content.count("\n")
        self.result(
            self.call("Read", {"file_path": path}),
            content,
            {
                "type": "text",
                "file": {
                    "filePath": path,
                    "content": content,
                    "numLines": lines,
                    "startLine": 1,
                    "totalLines": lines,
                },
            },
        )

    def edit(self, path: str, old: str, new: str, failed: bool) -> None:
        call_id = self.call(
            "Edit",
            {
                "replace_all": False,
                "file_path": path,
                "old_string": old,
                "new_string": new,
            },
        )
        if failed:
            self.result(
                call_id,
                "<tool_use_error>No match in file.</tool_use_error>",
                "Error: no match",
                True,
            )
            return
        self.result(
            call_id,
            f"The file {path} has been updated successfully.",
            {
                "filePath": path,
                "oldString": old,
                "newString": new,
                "originalFile": self.text.output(2000),
                "structuredPatch": [],
                "userModified": False,
                "replaceAll": False,
            },
        )

    def delegate(self, child: Log, prompt: str, report: str) -> None:
        content = [{"type": "text", "text": report}]
        call_id = self.call(
            "Agent",
            {
                "description": "Sub-task",
                "prompt": prompt,
                "subagent_type": "general-purpose",
            },
        )
        self.clock = max(self.clock, child.clock)
        self.result(
            call_id,
            content,
            {"status": "completed", "agentId": child.agent, "content": content},
        )

    def answer(self, body: str) -> None:
        self.assistant({"type": "text", "text": body}, "end_turn")
        if not self.agent:
            self.entry(
                {"type": "system", "subtype": "turn_duration", "durationMs": 41000}
            )

    def interrupt(self) -> None:
        self.user([{"type": "text", "text": "[Request interrupted by user]"}])

    def fail(self) -> None:
        self.assistant(
            {"type": "text", "text": "API Error: 529 Overloaded"},
            "stop_sequence",
            "<synthetic>",
            {"error": "server_error", "isApiErrorMessage": True},
        )

    def close(self, title: str) -> None:
        self.add({"type": "ai-title", "aiTitle": title, "sessionId": self.id})
        self.add(
            {
                "type": "last-prompt",
                "lastPrompt": self.last_prompt[:200],
                "leafUuid": self.previous,
                "sessionId": self.id,
            }
        )
