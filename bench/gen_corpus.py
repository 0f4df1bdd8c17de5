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

import argparse
import json
import random
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from corpus.log import iso
from corpus.plan import plan_sessions, sow
from corpus.session import Session
from corpus.text import Text


def write_corpus(home: Path, count: int, seed: int, now: float) -> Counter[str]:
    """Write the logs and truth.json, and return the totals."""
    text = Text(random.Random(seed))
    plans = plan_sessions(text, count)
    planted = sow(text, plans)
    totals = Counter(projects=len({plan.project for plan in plans}))
    sessions = []
    for index, plan in enumerate(plans):
        session = Session(text, plan, index, count, now)
        size = session.write(home)
        sessions.append(session.truth())
        totals.update(
            {
                "sessions": 1,
                session.client + "_sessions": 1,
                "requests": plan.requests,
                "subagent_files": len(session.children),
                "bytes": size,
            }
        )
    truth = {"seed": seed, "now": iso(now), "totals": totals, "sessions": sessions}
    (home / "truth.json").write_text(
        json.dumps(truth | planted, ensure_ascii=False, indent=1) + "\n", "utf-8"
    )
    return totals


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
            write_corpus(args.out_home, args.sessions, args.seed, now.timestamp())
        )
    )


if __name__ == "__main__":
    main()
