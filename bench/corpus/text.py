"""Random prose, tool output and identifiers."""

import base64
import bisect
import itertools
import random
import string
import uuid
from collections.abc import Sequence

from .words import ENGLISH, KOREAN, PARTICLES, SYLLABLES

ALNUM = string.ascii_letters + string.digits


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
