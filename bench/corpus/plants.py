"""Strings that tests look for afterwards: search needles, fake secrets and harmless look-alikes."""

import base64
import string
from collections.abc import Iterator
from dataclasses import dataclass

from .log import Record, dumps
from .text import Text
from .words import NEEDLE_SYLLABLES


@dataclass(frozen=True)
class Plant:
    section: str  # of truth.json
    where: str  # in a session's last turn
    sentence: str
    facts: Record


def plants(text: Text) -> Iterator[Plant]:
    yield from needles(text)
    for where in ["request", "last_answer", "tool_output"]:
        for kind, secret, sentence in fake_secrets(text):
            yield Plant("secrets", where, sentence, {"kind": kind, "value": secret})
    for kind, value in [
        ("git_sha", text.chars(40, "0123456789abcdef")),
        ("uuid", text.uuid()),
        ("identifier", "handleCheckoutSessionCompletedWebhook"),
        ("setting", "max_tokens=4096"),
    ]:
        yield Plant(
            "not_secrets", "request", "see " + value, {"kind": kind, "value": value}
        )


def needles(text: Text) -> Iterator[Plant]:
    def latin() -> str:
        return "zq" + text.chars(9, string.ascii_lowercase)

    def needle(where: str, kind: str, query: str, written: str) -> Plant:
        return Plant(
            "needles", where, written.format(query), {"kind": kind, "query": query}
        )

    for where in ["request", "last_answer", "commentary", "command", "tool_output"] * 4:
        yield needle(where, "english", latin(), "{}")
    pairs = [a + b for a in NEEDLE_SYLLABLES for b in NEEDLE_SYLLABLES if a != b]
    korean = iter(text.rng.sample(pairs, 8))
    for where in ["request", "last_answer"] * 2:
        yield needle(where, "korean_particle", next(korean), "{}에서는")
        yield needle(where, "korean_compound", next(korean), "자동{}모듈을")
        yield needle(where, "latin_with_particle", latin(), "{}를")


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
