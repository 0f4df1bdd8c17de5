"""What each session will hold, decided before any is written."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

from .log import Record
from .plants import plants
from .text import Text
from .words import CLOSINGS, PROJECTS

ENDING_WEIGHTS = {
    "done": 46,
    "question": 12,
    "unfinished": 9,
    "suggestion": 12,
    "interrupted": 9,
    "no_answer": 8,
    "error": 4,
}


@dataclass
class Plan:
    id: str
    project: str
    requests: int
    ending: str
    image: bool  # the last request has one
    torn: bool  # the log ends in the middle of a record
    planted: dict[str, str] = field(default_factory=dict)  # by place in the last turn


def plan_sessions(text: Text, count: int) -> list[Plan]:
    rng, scale = text.rng, count / 102
    names = [
        PROJECTS[i % 26] + (f"-{i // 26 + 1}" if i >= 26 else "")
        for i in range(min(count, round(26 * scale**0.5)))
    ]
    projects = names + rng.choices(
        names, [1 / (i + 1) for i in range(len(names))], k=count - len(names)
    )
    rng.shuffle(projects)
    weights = [min(rng.lognormvariate(0, 1.2), 25) for _ in range(count)]
    extra = Counter(rng.choices(range(count), weights, k=round(949 * scale) - count))
    return [
        Plan(
            id=text.uuid(),
            project=project,
            requests=1 + extra[i],
            ending=rng.choices(list(ENDING_WEIGHTS), list(ENDING_WEIGHTS.values()))[0],
            image=i % 20 == 7,
            torn=i % 50 == 11,
        )
        for i, project in enumerate(projects)
    ]


def sow(text: Text, plans: list[Plan]) -> dict[str, list[Record]]:
    """Spread the plants over the sessions that end in an answer, and say where each went."""
    answered = [plan for plan in plans if plan.ending in CLOSINGS] or plans
    sections: dict[str, list[Record]] = {}
    for plant, plan in zip(plants(text), itertools.cycle(answered)):
        where = plant.where
        plan.planted[where] = f"{plan.planted.get(where, '')} {plant.sentence} "
        sections.setdefault(plant.section, []).append(
            {**plant.facts, "where": where, "session": plan.id}
        )
    return sections
