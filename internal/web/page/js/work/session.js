// A session, as a row in a list and as a page of its turns.

import * as api from "../api.js";
import { h } from "../dom.js";
import { backLink, badge, card, command, copyButton, facts, loaded, paged, verbatim } from "../parts.js";
import { href } from "../state.js";
import { agentName, calendar, clock, projectName, t, term } from "../words.js";

function ending({ live, ending, closing }) {
  if (live) return badge("running", t("In progress"));
  if (ending !== "answered") return badge("failed", term(ending));
  if (closing === "question") return badge("waiting", t("Question"));
  return closing === "unfinished" && badge("running", t("Unfinished"));
}

function summary(s) {
  return facts(
    h("b", projectName(s.project)),
    agentName(s.agent),
    s.request_count > 0 && t("{0} request|{0} requests", s.request_count),
    s.file_count > 0 && t("{0} file|{0} files", s.file_count),
    s.similar > 0 && t("and {0} similar runs", s.similar),
  );
}

/** Marks the places where text holds a term. */
function marked(text, terms) {
  if (!terms.length) return text;
  const pattern = new RegExp(`(${terms.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  return text.split(pattern).map((piece, i) => (i % 2 ? h("mark", piece) : piece));
}

/** Draws a session under its day or, given the terms of a search, with its date. */
export function sessionRow(s, terms) {
  const at = s.match?.at ?? s.last_active;
  const passage = s.match && s.match.passage !== s.title ? s.match.passage : s.last_answer;
  return h(
    "article.row.session",
    { key: s.agent + s.id },
    h("time", { datetime: at }, terms ? calendar(at, { month: "short", day: "numeric" }) : clock(at)),
    h(
      "div",
      h(
        "div.line",
        h("a.item.clipped", { href: href({ page: "session", session: s.id }) }, marked(s.title, terms ?? [])),
        ending(s),
        s.resume && copyButton(s.resume, t("Copy the command that resumes it")),
      ),
      passage && h("p", { class: !s.match && "clipped" }, marked(passage.slice(0, 600), terms ?? [])),
      summary(s),
    ),
  );
}

export function sessionPage({ session = "" }) {
  return [
    backLink(href({ page: "work" }), t("Work")),
    loaded(api.recall({ session, full: true }), ({ sessions: [s], turns = [] }) => [
      h("header.heading", h("div.line", h("h1", s.title), ending(s)), summary(s)),
      h(
        "div.columns",
        h(
          "section.card",
          paged("turns", turns, 30, (turn) => turnRow(turn, s.dir)),
        ),
        h(
          "aside.stack",
          s.resume && card(t("Resume"), null, h("div.padded", command(s.resume))),
          s.open_todos &&
            card(
              t("Still to do"),
              null,
              h(
                "ul.padded",
                s.open_todos.map((todo) => h("li", todo)),
              ),
            ),
          s.file_count > 0 &&
            card(
              t("Changed files"),
              null,
              h(
                "div.padded.files",
                paged("files", s.changed_files, 20, (file) => h("code", within(s.dir, file))),
              ),
            ),
        ),
      ),
    ]),
  ];
}

const within = (dir, file) => (dir && file.startsWith(`${dir}/`) ? file.slice(dir.length + 1) : file);

function turnRow({ turn, at, request, answer, ending, commands, changed_files }, dir) {
  const folded = (name, title, lines) =>
    lines.length > 0 && h("details", h("summary", title), verbatim(`${name} ${turn}`, lines.join("\n")));
  return h(
    "article.turn.item",
    { key: turn, tabindex: -1 },
    facts(h("b", `#${turn}`), `${calendar(at)} ${clock(at)}`, ending !== "answered" && badge("failed", term(ending))),
    h("p.request", request),
    answer && h("p.answer", answer),
    folded("commands", t("{0} command|{0} commands", commands.length), commands),
    folded(
      "files",
      t("{0} file|{0} files", changed_files.length),
      changed_files.map((file) => within(dir, file)),
    ),
  );
}
