// The answer to a question, which recall reads as it does on the command line.

import * as api from "../api.js";
import { h } from "../dom.js";
import { card, empty, facts, loaded, paged } from "../parts.js";
import { href, select } from "../state.js";
import { agentName, calendar, t } from "../words.js";
import { actionRow } from "./next.js";
import { sessionRow } from "./session.js";
import { backlog } from "./timeline.js";

export function searchPage({ q = "", full }) {
  return h(
    "div.narrow",
    loaded(api.recall({ question: q, ...(full && { full }) }), (answer) => [
      h("header.heading", h("h1", q), reading(answer)),
      h(
        "div.stack",
        backlog(answer.index),
        answer.query.intent !== "next" && past(answer),
        answer.next.length > 0 &&
          card(
            t("Next up"),
            null,
            paged("next", answer.next, 15, (action) => actionRow(action, answer.workflows)),
            answer.more_next > 0 && showAll(answer.more_next),
          ),
        answer.query.intent === "next" && answer.next.length === 0 && h("section.card", empty("done", t("Nothing is waiting"))),
        answer.memories &&
          card(
            t("Memories"),
            null,
            answer.memories.map(({ key, text }) => h("article.row", h("div", text), facts(key))),
          ),
      ),
    ]),
  );
}

const dates = ({ from, to }) => (from === to ? calendar(from) : `${calendar(from)} – ${calendar(to)}`);

const showAll = (left) => h("button.more", { onclick: () => select({ full: 1 }) }, t("Show more ({0} left)", left));

/** Says how the question was read. */
function reading({ query, period, matched }) {
  return facts(
    period ? dates(period) : query.intent === "search" && t("All time"),
    query.project,
    query.agent && agentName(query.agent),
    query.terms.length > 0 && query.terms.map((word) => `“${word}”`).join(" "),
    matched === "some" && query.intent !== "next" && t("No session has all the words; these have some"),
    matched === "none" && query.intent !== "search" && t("Nothing has these words, so they were left out"),
  );
}

function past(answer) {
  const report = answer.last_day ?? answer;
  if (report.sessions.length === 0) {
    const example = (q) => h("a.chip", { href: href({ page: "search", q }) }, q);
    return h(
      "section.card",
      empty(
        "search",
        t("No session matches"),
        h("p", t("Try other words, or ask a question:")),
        h("div.line", example(t("What did I do yesterday?")), example(t("What should I do next?"))),
      ),
    );
  }
  return card(
    [
      answer.last_day ? t("Nothing then. The last day with work: {0}", dates(report.period)) : t("Sessions"),
      h(
        "small",
        t("{0} session|{0} sessions", report.totals.sessions),
        " · ",
        t("{0} request|{0} requests", report.totals.requests),
      ),
    ],
    null,
    paged("found", report.sessions, 40, (session) => sessionRow(session, answer.query.terms)),
    report.omitted > 0 && showAll(report.omitted),
  );
}
