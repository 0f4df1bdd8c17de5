"""One session, acted out turn by turn."""

from pathlib import Path

from .claude import ClaudeLog
from .codex import CodexLog
from .log import Record, iso
from .plan import Plan
from .text import Text
from .words import CLOSINGS, COMMANDS

DAY = 86400


class Session:
    def __init__(
        self, text: Text, plan: Plan, index: int, count: int, now: float
    ) -> None:
        """Begin the session that is number index of count, oldest first."""
        self.text, self.rng, self.plan = text, text.rng, plan
        self.client = "claude" if self.rng.random() < 0.65 else "codex"
        self.lang = "ko" if self.rng.random() < 0.5 else "en"
        cwd = "/home/dev/work/" + plan.project
        self.files = [
            f"{cwd}/src/{a}/{b}{self.rng.choice(['.go', '.ts', '.py', '.md'])}"
            for a, b in zip(text.pick("en", 24), text.pick("en", 24))
        ]
        # Starts are spread over 60 days. A turn takes under 1,500 s, so nothing lies in the future.
        age = max(
            59.5 * DAY * (1 - (index + self.rng.random()) / count),
            1500 * (plan.requests + 1),
        )
        make: type[ClaudeLog | CodexLog] = (
            ClaudeLog if self.client == "claude" else CodexLog
        )
        self.log = make(text, plan.id, cwd, round(now - age, 3))
        self.started = self.asked = self.log.clock
        self.overnight = (
            age > 3 * DAY and self.rng.random() < 0.15
        )  # resumed on the next day
        self.changed: set[str] = set()
        self.children: list[ClaudeLog | CodexLog] = []
        self.still_working = False  # so the next request is typed during this turn

    def write(self, home: Path) -> int:
        """Write its logs, and return their size."""
        for turns_left in reversed(range(self.plan.requests)):
            last = turns_left == 0
            planted = self.plan.planted if last else {}
            self.ask(last, planted)
            self.act(planted)
            self.end_turn(turns_left, planted)
        self.log.close(" ".join(self.text.pick(self.lang, 4)))
        return self.log.save(home, self.plan.torn) + sum(
            child.save(home) for child in self.children
        )

    def ask(self, last: bool, planted: dict[str, str]) -> None:
        log, text = self.log, self.text
        log.tick(500)
        if self.overnight and last and self.plan.requests > 1:
            log.clock += DAY
        if not self.still_working and self.rng.random() < 0.08:
            log.noise(self.lang)
        image = None
        if self.plan.image and last:
            image = text.blob(self.rng.randint(1_200_000, 4_000_000))
        if self.still_working and isinstance(log, ClaudeLog):
            log.queue(text.request(self.lang))
        else:
            log.request(text.request(self.lang) + planted.get("request", ""), image)
        self.asked = log.clock

    def act(self, planted: dict[str, str]) -> None:
        log, text = self.log, self.text
        self.call_tools(log, self.lang, text.size(6, 0.8, 70))
        if self.rng.random() < 0.04:
            self.delegate()
        if "commentary" in planted:
            log.say(text.prose(self.lang, 10) + planted["commentary"])
        if "command" in planted or "tool_output" in planted:
            log.run(
                "go test ./..." + planted.get("command", ""),
                text.output(300) + planted.get("tool_output", ""),
            )

    def call_tools(self, log: ClaudeLog | CodexLog, lang: str, steps: int) -> None:
        rng, text = self.rng, self.text
        for _ in range(steps):
            if rng.random() < 0.3:
                log.think()
            if rng.random() < 0.3:
                log.say(text.prose(lang, 14))
            action, path = rng.random(), rng.choice(self.files)
            if action < 0.45:
                log.run(rng.choice(COMMANDS), text.output(1000))
            elif action < 0.8:
                log.read(path, text.output(2600))
            else:
                failed = rng.random() < 0.08
                log.edit(path, text.output(150), text.output(250), failed)
                if not failed:
                    self.changed.add(path)

    def delegate(self) -> None:
        log, text = self.log, self.text
        child = type(log)(text, text.uuid(), log.cwd, log.clock, parent=log)
        prompt, report = text.prose("en", 60), text.prose("en", 150)
        child.request(prompt)
        self.call_tools(child, "en", text.size(12, 0.6, 50))
        child.answer(report)
        log.delegate(child, prompt, report)
        self.children.append(child)

    def end_turn(self, turns_left: int, planted: dict[str, str]) -> None:
        log, rng, outcome = self.log, self.rng, self.plan.ending
        if turns_left:
            outcome = "interrupted" if rng.random() < 0.04 else "done"
        self.still_working = (
            self.client == "claude" and turns_left > 1 and rng.random() < 0.05
        )
        if self.still_working:
            return
        if outcome in CLOSINGS:
            body = self.text.prose(self.lang, 90) + planted.get("last_answer", "")
            log.answer(body + "\n\n" + rng.choice(CLOSINGS[outcome][self.lang]))
        elif outcome == "interrupted":
            log.interrupt()
        elif outcome == "error":
            log.fail()
        else:
            log.run(rng.choice(COMMANDS), None)  # the client died while a tool ran

    def truth(self) -> Record:
        return {
            "id": self.log.id,
            "client": self.client,
            "version": self.log.version,
            "project": self.plan.project,
            "cwd": self.log.cwd,
            "language": self.lang,
            "requests": self.plan.requests,
            "changed_files": sorted(self.changed),
            "ending": self.plan.ending,
            "started": iso(self.started),
            "last_request": iso(self.asked),
            "last_activity": iso(self.log.clock),
            "path": self.log.path,
            "subagent_paths": [child.path for child in self.children],
            "torn_tail": self.plan.torn,
        }
