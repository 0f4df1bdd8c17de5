#!/usr/bin/env python3
"""Write a fake HOME holding Claude Code and Codex session logs, plus truth.json.

    gen_corpus.py OUT_HOME [--sessions 102] [--seed 1] [--now 2027-01-02T09:00:00Z]

The same arguments give the same bytes. 102 sessions give 26 projects and 949 requests over
60 days in about 100 MB; requests grow with --sessions, projects with its square root.
The size proportions are assumptions, not measurements of real users' logs.

About 60% of sessions follow the record shapes of Claude Code 2.1.358 and Codex 0.177.4, with
fewer fields and bookkeeping records than the real clients write; the rest use older shapes.

truth.json holds, per top-level session: id, client, project, request count, changed files,
ending and last activity; then totals, search needles, fake secrets and harmless look-alikes.
A request is text a person typed, between turns or during one. Injected context, slash commands,
task notices, compaction summaries, interrupt markers, sub-agent prompts and the clients' own
copies of a request are written too, and are not counted.
A changed file is one whose edit succeeded, in the session or in one of its sub-agents.
"""

from __future__ import annotations

import argparse
import base64
import bisect
import itertools
import json
import os
import random
import re
import string
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Record = dict[str, Any]

DAY = 86400
CLAUDE_MODEL, CODEX_MODEL = "claude-sonnet-4-5", "gpt-5-codex"

ENGLISH = [
    "the",
    "to",
    "a",
    "and",
    "in",
    "of",
    "is",
    "it",
    "for",
    "that",
    "this",
    "with",
    "on",
    "not",
    "test",
    "file",
    "we",
    "fix",
    "error",
    "add",
    "use",
    "when",
    "from",
    "should",
    "now",
    "run",
    "code",
    "then",
    "so",
    "function",
    "please",
    "check",
    "update",
    "build",
    "data",
    "user",
    "config",
    "api",
    "return",
    "new",
    "change",
    "page",
    "server",
    "request",
    "type",
    "query",
    "index",
    "cache",
    "login",
    "token",
    "payment",
    "deploy",
    "schema",
    "migration",
    "route",
    "handler",
    "button",
    "layout",
    "timeout",
    "retry",
    "queue",
    "worker",
    "parser",
    "module",
    "branch",
    "commit",
    "review",
    "release",
    "docs",
    "database",
    "session",
    "upload",
    "image",
    "search",
    "filter",
    "invoice",
    "webhook",
    "refund",
    "checkout",
    "email",
    "report",
    "chart",
    "export",
    "import",
    "backup",
    "cron",
    "docker",
    "nginx",
    "redis",
    "postgres",
    "react",
    "lint",
    "format",
    "refactor",
    "rename",
    "benchmark",
    "memory",
    "latency",
    "thread",
    "lock",
    "race",
    "flaky",
    "coverage",
    "mock",
    "fixture",
    "locale",
    "timezone",
    "currency",
    "permission",
]
KOREAN = [
    "코드",
    "파일",
    "테스트",
    "오류",
    "수정",
    "화면",
    "기능",
    "서버",
    "설정",
    "결제",
    "배포",
    "로그인",
    "사용자",
    "데이터",
    "버튼",
    "요청",
    "응답",
    "검색",
    "주문",
    "환불",
    "알림",
    "문서",
    "권한",
    "성능",
    "캐시",
    "색인",
    "목록",
    "페이지",
    "이미지",
    "업로드",
    "보고서",
    "정산",
    "회원",
    "가입",
    "인증",
    "일정",
    "예약",
    "통계",
    "백업",
    "번역",
    "계약",
    "견적",
    "재고",
    "배송",
    "쿠폰",
    "모듈",
    "구조",
    "속도",
    "날짜",
    "금액",
]
PARTICLES = [
    "",
    "",
    "을",
    "를",
    "이",
    "가",
    "은",
    "는",
    "에",
    "에서",
    "도",
    "의",
    "으로",
    "하고",
]
# Filler words never use NEEDLE_SYLLABLES or the letters "zq", so needles stay unique.
SYLLABLES = "가나다라마바사아자차타파하고노도로모보소오조구누두루무부수우주기니디리미비시지정상관동선전"
NEEDLE_SYLLABLES = "꿜뀐뙁뛸뽥쀼쒼쓩쫠쮠촹췐퀭퉷퓽휑"
# The last two names give the same Claude Code folder name, as they do in real life.
PROJECTS = [
    "shop-api",
    "shop-web",
    "billing",
    "admin-console",
    "blog",
    "docs_site",
    "mobile-app",
    "data.pipeline",
    "crawler",
    "chatbot",
    "infra",
    "landing",
    "analytics",
    "auth-service",
    "newsletter",
    "inventory",
    "booking",
    "design-system",
    "cli-tools",
    "image-worker",
    "search-api",
    "payroll",
    "wiki",
    "정산-자동화",
    "고객상담",
    "예약관리",
]

ENDING_WEIGHTS = {
    "done": 46,
    "question": 12,
    "unfinished": 9,
    "suggestion": 12,
    "interrupted": 9,
    "no_answer": 8,
    "error": 4,
}
CLOSINGS = {  # ending -> language -> last sentences of the final answer
    "done": {
        "en": ["All tests pass.", "The change is finished and committed."],
        "ko": ["테스트가 모두 통과합니다.", "수정을 마치고 커밋했습니다."],
    },
    "question": {
        "en": [
            "Which of the two options do you want?",
            "Should the old field be kept?",
        ],
        "ko": ["두 방법 중 어느 쪽으로 할까요?", "기존 필드를 남겨 둘까요?"],
    },
    "unfinished": {
        "en": ["I could not run the migration.", "Two failing tests still remain."],
        "ko": [
            "마이그레이션은 실행하지 못했습니다.",
            "실패하는 테스트 두 개가 남았습니다.",
        ],
    },
    "suggestion": {
        "en": [
            "As a next step, I suggest adding an index.",
            "Next steps: add a retry test.",
        ],
        "ko": [
            "다음 단계로 색인 추가를 권합니다.",
            "후속 작업으로 재시도 테스트를 제안합니다.",
        ],
    },
}
COMMANDS = [
    "go test ./...",
    "npm test",
    "git status",
    "git diff",
    "make build",
    "pytest -q",
]
ALNUM = string.ascii_letters + string.digits
dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def iso(t: float) -> str:
    return datetime.fromtimestamp(t, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class Text:
    """Zipf-distributed prose, and slices of one pool of code-like tool output."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        sounds = [c + v for c in "bcdfghklmnprstvw" for v in "aeiou"]
        self.words = {
            "en": ENGLISH + self._coin(sounds, 30000),
            "ko": KOREAN + self._coin(SYLLABLES, 12000),
        }
        self.cumulative = {
            lang: list(
                itertools.accumulate(1 / (rank + 2.7) for rank in range(len(words)))
            )
            for lang, words in self.words.items()
        }
        shapes = [
            '\tif err := {}.{}(ctx, "{}"); err != nil {{',
            "\t\treturn {}, {}.{}",
            "\t// {} {} {}",
            "const {} = await {}({{ id: '{}' }});",
            "src/{}/{}.ts:42: {}",
            "ok  \t{}/{}\t{} 0.21s",
            '  "{}": "{} {}",',
            "def {}(self, {}, {}=None):",
        ]
        count = 160000
        words = iter(self.pick("en", 3 * count))
        lines = [rng.choice(shapes).format(*w) + "\n" for w in zip(words, words, words)]
        self.pool = "".join(lines)
        self.starts = [0, *itertools.accumulate(map(len, lines))]

    def _coin(self, parts: Sequence[str], count: int) -> list[str]:
        made = (
            "".join(self.rng.choices(parts, k=self.rng.randint(2, 4)))
            for _ in range(count)
        )
        return list(dict.fromkeys(made))

    def pick(self, lang: str, count: int) -> list[str]:
        return self.rng.choices(
            self.words[lang], cum_weights=self.cumulative[lang], k=count
        )

    def size(self, median: float, sigma: float, cap: int) -> int:
        return max(2, min(cap, int(median * self.rng.lognormvariate(0, sigma))))

    def prose(self, lang: str, median_words: int, sigma: float = 0.7) -> str:
        words = self.pick(lang, self.size(median_words, sigma, 3000))
        if lang == "ko":
            words = [
                w + p for w, p in zip(words, self.rng.choices(PARTICLES, k=len(words)))
            ]
            words[5::9] = self.pick("en", len(words[5::9]))
        stop = " 확인했습니다." if lang == "ko" else "."
        return " ".join(
            " ".join(words[i : i + 12]) + stop for i in range(0, len(words), 12)
        )

    def request(self, lang: str) -> str:
        body = self.prose(lang, 14, 0.9).removesuffix(" 확인했습니다.")
        body += " 고쳐 줘" if lang == "ko" else ""
        if self.rng.random() < 0.06:  # a pasted log
            body += "\n\n```\n" + self.output(1200) + "```"
        return body

    def output(self, median_bytes: int) -> str:
        length = self.size(median_bytes, 1.25, 60000)
        first = self.rng.randrange(len(self.starts) - 5000)
        last = bisect.bisect(self.starts, self.starts[first] + length)
        return self.pool[self.starts[first] : self.starts[last]]

    def blob(self, length: int) -> str:
        return base64.b64encode(self.rng.randbytes(length * 3 // 4)).decode()

    def chars(self, count: int, alphabet: str = ALNUM) -> str:
        return "".join(self.rng.choices(alphabet, k=count))

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))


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
        model: str = CLAUDE_MODEL,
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
                "model": CODEX_MODEL,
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


def fake_secrets(text: Text) -> list[tuple[str, str, str]]:
    """Return (kind, secret, sentence) triples. Prefixes are split so that this file holds none."""
    chars, hexes = text.chars, "0123456789abcdef"
    jwt = (
        ".".join(
            base64.urlsafe_b64encode(dumps(part).encode()).decode().rstrip("=")
            for part in ({"alg": "HS256", "typ": "JWT"}, {"sub": chars(16)})
        )
        + "."
        + chars(43)
    )
    pem = "-----{} RSA PRIV" + "ATE KEY-----"
    kinds = [
        ("github", "gh" + "p_" + chars(36), "use {} for the push"),
        (
            "aws",
            "AK" + "IA" + chars(16, string.ascii_uppercase + "234567"),
            "the id is {} there",
        ),
        ("anthropic", "sk-" + "ant-api03-" + chars(93) + "AA", "try {} instead"),
        (
            "openai",
            "sk-" + "proj-" + chars(74) + "T3Blb" + "kFJ" + chars(74),
            "try {} instead",
        ),
        (
            "slack",
            "xo"
            + f"xb-{chars(12, string.digits)}-{chars(12, string.digits)}-{chars(24)}",
            "bot {} posts",
        ),
        ("stripe", "sk" + "_live_" + chars(24), "charge with {} today"),
        ("google", "AI" + "za" + chars(35), "maps uses {} now"),
        ("jwt", jwt, "the cookie was {} earlier"),
        ("bearer", chars(40), "curl -H 'Authorization: Bearer {}' localhost"),
        ("url_password", chars(18), "connect to postgres://app:{}@localhost/app"),
        ("env_assignment", chars(32, hexes), "set PAYMENT_API_KEY={} first"),
        (
            "private_key",
            chars(64),
            pem.format("BEGIN") + "\n{}\n" + chars(64) + "\n" + pem.format("END"),
        ),
        ("korean_label", chars(12) + "7!", "비밀번호는 {} 입니다"),
        ("korean_particle", "gh" + "p_" + chars(36), "토큰 {}을 써 줘"),
    ]
    return [(kind, secret, sentence.format(secret)) for kind, secret, sentence in kinds]


class Corpus:
    def __init__(self, home: Path, sessions: int, seed: int, now: float) -> None:
        self.home, self.count, self.now = home, sessions, now
        self.rng = random.Random(seed)
        self.text = Text(self.rng)
        self.truth: Record = {
            "seed": seed,
            "now": iso(now),
            "totals": {},
            "sessions": [],
            "needles": [],
            "secrets": [],
            "not_secrets": [],
        }
        self.totals: Counter[str] = Counter()

    def plan(self) -> list[Record]:
        """Decide each session's project, request count and planted strings."""
        rng, count, scale = self.rng, self.count, self.count / 102
        names = [
            PROJECTS[i % 26] + (f"-{i // 26 + 1}" if i >= 26 else "")
            for i in range(min(count, round(26 * scale**0.5)))
        ]
        projects = names + rng.choices(
            names, [1 / (i + 1) for i in range(len(names))], k=count - len(names)
        )
        rng.shuffle(projects)
        weights = [min(rng.lognormvariate(0, 1.2), 25) for _ in range(count)]
        extra = Counter(
            rng.choices(range(count), weights, k=round(949 * scale) - count)
        )
        plans: list[Record] = [
            {
                "id": self.text.uuid(),
                "project": project,
                "requests": 1 + extra[i],
                "plants": {},
                "ending": rng.choices(
                    list(ENDING_WEIGHTS), list(ENDING_WEIGHTS.values())
                )[0],
                "image": i % 20 == 7,
                "torn": i % 50 == 11,
            }
            for i, project in enumerate(projects)
        ]
        answered = itertools.cycle(
            [p for p in plans if p["ending"] in CLOSINGS] or plans
        )

        def plant(section: str, where: str, sentence: str, **facts: object) -> None:
            plan = next(answered)
            plan["plants"][where] = plan["plants"].get(where, "") + " " + sentence + " "
            self.truth[section].append({**facts, "where": where, "session": plan["id"]})

        for where in [
            "request",
            "last_answer",
            "commentary",
            "command",
            "tool_output",
        ] * 4:
            word = "zq" + self.text.chars(9, string.ascii_lowercase)
            plant("needles", where, word, kind="english", query=word)
        pairs = iter(
            rng.sample(
                [a + b for a in NEEDLE_SYLLABLES for b in NEEDLE_SYLLABLES if a != b], 8
            )
        )
        for where in ["request", "last_answer"] * 2:
            first, second, word = (
                next(pairs),
                next(pairs),
                "zq" + self.text.chars(9, string.ascii_lowercase),
            )
            plant(
                "needles", where, first + "에서는", kind="korean_particle", query=first
            )
            plant(
                "needles",
                where,
                "자동" + second + "모듈을",
                kind="korean_compound",
                query=second,
            )
            plant("needles", where, word + "를", kind="latin_with_particle", query=word)
        for where in ["request", "last_answer", "tool_output"]:
            for kind, secret, sentence in fake_secrets(self.text):
                plant("secrets", where, sentence, kind=kind, value=secret)
        for kind, value in [
            ("git_sha", self.text.chars(40, "0123456789abcdef")),
            ("uuid", self.text.uuid()),
            ("identifier", "handleCheckoutSessionCompletedWebhook"),
            ("setting", "max_tokens=4096"),
        ]:
            plant("not_secrets", "request", "see " + value, kind=kind, value=value)
        return plans

    def work(
        self,
        log: ClaudeLog | CodexLog,
        lang: str,
        files: list[str],
        changed: set[str],
        steps: int,
    ) -> None:
        """Write one turn's tool calls."""
        rng, text = self.rng, self.text
        for _ in range(steps):
            if rng.random() < 0.3:
                log.think()
            if rng.random() < 0.3:
                log.say(text.prose(lang, 14))
            action, path = rng.random(), rng.choice(files)
            if action < 0.45:
                log.run(rng.choice(COMMANDS), text.output(1000))
            elif action < 0.8:
                log.read(path, text.output(2600))
            else:
                failed = rng.random() < 0.08
                log.edit(path, text.output(150), text.output(250), failed)
                if not failed:
                    changed.add(path)

    def session(self, plan: Record, index: int) -> None:
        rng, text, plants, ending = self.rng, self.text, plan["plants"], plan["ending"]
        client = "claude" if rng.random() < 0.65 else "codex"
        make: type[ClaudeLog | CodexLog] = ClaudeLog if client == "claude" else CodexLog
        lang = "ko" if rng.random() < 0.5 else "en"
        cwd = "/home/dev/work/" + plan["project"]
        files = [
            f"{cwd}/src/{a}/{b}{rng.choice(['.go', '.ts', '.py', '.md'])}"
            for a, b in zip(text.pick("en", 24), text.pick("en", 24))
        ]
        # Starts are spread over 60 days. A turn takes under 1,500 s, so nothing lies in the future.
        age = max(
            59.5 * DAY * (1 - (index + rng.random()) / self.count),
            1500 * (plan["requests"] + 1),
        )
        log = make(text, plan["id"], cwd, round(self.now - age, 3))
        started = log.clock
        changed: set[str] = set()
        children: list[Log] = []
        overnight = age > 3 * DAY and rng.random() < 0.15  # resumed on the next day
        outcome = ""
        for turn in range(plan["requests"]):
            last = turn == plan["requests"] - 1
            planted = plants if last else {}
            log.tick(500)
            if overnight and last and turn:
                log.clock += DAY
            if outcome != "still_working" and rng.random() < 0.08:
                log.noise(lang)
            image = (
                text.blob(rng.randint(1_200_000, 4_000_000))
                if plan["image"] and last
                else None
            )
            if outcome == "still_working" and isinstance(log, ClaudeLog):
                log.queue(text.request(lang))
            else:
                log.request(text.request(lang) + planted.get("request", ""), image)
            asked = log.clock
            self.work(log, lang, files, changed, text.size(6, 0.8, 70))
            if rng.random() < 0.04:
                child = make(text, text.uuid(), cwd, log.clock, parent=log)
                prompt, report = text.prose("en", 60), text.prose("en", 150)
                child.request(prompt)
                self.work(child, "en", files, changed, text.size(12, 0.6, 50))
                child.answer(report)
                log.delegate(child, prompt, report)
                children.append(child)
            if "commentary" in planted:
                log.say(text.prose(lang, 10) + planted["commentary"])
            if "command" in planted or "tool_output" in planted:
                log.run(
                    "go test ./..." + planted.get("command", ""),
                    text.output(300) + planted.get("tool_output", ""),
                )
            outcome = (
                ending if last else ("interrupted" if rng.random() < 0.04 else "done")
            )
            if (
                client == "claude"
                and turn < plan["requests"] - 2
                and rng.random() < 0.05
            ):
                outcome = "still_working"
            elif outcome in CLOSINGS:
                log.answer(
                    text.prose(lang, 90)
                    + planted.get("last_answer", "")
                    + "\n\n"
                    + rng.choice(CLOSINGS[outcome][lang])
                )
            elif outcome == "interrupted":
                log.interrupt()
            elif outcome == "error":
                log.fail()
            else:
                log.run(rng.choice(COMMANDS), None)  # the client died while a tool ran
        log.close(" ".join(text.pick(lang, 4)))
        size = log.save(self.home, plan["torn"]) + sum(
            child.save(self.home) for child in children
        )
        self.totals.update(
            {
                "sessions": 1,
                client + "_sessions": 1,
                "requests": plan["requests"],
                "subagent_files": len(children),
                "bytes": size,
            }
        )
        self.truth["sessions"].append(
            {
                "id": log.id,
                "client": client,
                "version": log.version,
                "project": plan["project"],
                "cwd": cwd,
                "language": lang,
                "requests": plan["requests"],
                "changed_files": sorted(changed),
                "ending": ending,
                "started": iso(started),
                "last_request": iso(asked),
                "last_activity": iso(log.clock),
                "path": log.path,
                "subagent_paths": [child.path for child in children],
                "torn_tail": plan["torn"],
            }
        )

    def write(self) -> Record:
        for index, plan in enumerate(self.plan()):
            self.session(plan, index)
        self.truth["totals"] = {
            "projects": len({s["project"] for s in self.truth["sessions"]}),
            **self.totals,
        }
        (self.home / "truth.json").write_text(
            json.dumps(self.truth, ensure_ascii=False, indent=1) + "\n", "utf-8"
        )
        return dict(self.truth["totals"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out_home", type=Path, help="a new or empty folder")
    parser.add_argument("--sessions", type=int, default=102, help="at least 10")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--now",
        default="2027-01-02T09:00:00Z",
        help="ISO time; UTC unless it has an offset",
    )
    args = parser.parse_args()
    if args.sessions < 10:
        parser.error("--sessions must be at least 10")
    if args.out_home.exists() and any(args.out_home.iterdir()):
        parser.error(f"{args.out_home} is not empty")
    now = datetime.fromisoformat(args.now)
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    print(
        json.dumps(
            Corpus(args.out_home, args.sessions, args.seed, now.timestamp()).write()
        )
    )


if __name__ == "__main__":
    main()
