// The front page: how much was done where, each day's sessions, and what is next.

import * as api from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { card, command, empty, loaded, paged } from "../parts.js";
import { hrefWith } from "../state.js";
import { addDays, agentName, calendar, projectName, t } from "../words.js";
import { heatMap } from "./heatmap.js";
import { nextUp } from "./next.js";
import { sessionRow } from "./session.js";

export function workPage(here) {
  return [
    h("h1.unseen", t("Work")),
    loaded(api.activity(), (activity) =>
      h(
        "div.columns",
        h(
          "div.stack",
          backlog(activity.index),
          activity.days.length ? [heatMap(activity, here), timeline(activity, here)] : nothingYet(activity),
        ),
        h("aside", nextUp(activity, here.project)),
      ),
    ),
  ];
}

/** Says what the index lacks, since whatever is shown beside it may be incomplete. */
export function backlog({ pending, logs, skipped }) {
  return [
    pending > 0 &&
      h(
        "div.notice",
        { "data-state": "running", role: "status" },
        t("Reading your logs, newest first: {0} of {1} to go.", pending, logs),
      ),
    skipped.length > 0 &&
      h(
        "details.skipped",
        h("summary", t("{0} log could not be read in full|{0} logs could not be read in full", skipped.length)),
        paged("skipped", skipped, 10, ({ path, reason }) => h("p", h("code", path), " ", reason)),
      ),
  ];
}

function nothingYet({ index, looked_in }) {
  if (index.pending) return loaded({});
  return h(
    "section.card",
    looked_in
      ? empty(
          "work",
          t("No sessions yet"),
          h("p", t("Work with a coding agent, and it appears here by itself. SoloFlow looks for logs in:")),
          h(
            "dl.folders",
            looked_in.map(({ agent, path }) => [h("dt", agentName(agent)), h("dd", h("code", path))]),
          ),
          command("soloflow-mcp doctor"),
        )
      : empty("work", t("No work in the last year"), h("p", t("Search reaches older sessions too."))),
  );
}

function timeline({ today, days, generation }, { day, project }) {
  const matching = days.filter((entry) => (!day || entry.date === day) && (project === undefined || entry.project === project));
  const dates = [...Map.groupBy(matching, (entry) => entry.date)].reverse();
  const filter = (name, text) =>
    h("a.chip", { href: hrefWith({ [name]: null }), title: t("Remove this filter") }, text, icon("close"));
  return card(
    t("Timeline"),
    h("div.tools", project !== undefined && filter("project", projectName(project)), day && filter("day", calendar(day))),
    dates.length === 0 && empty("work", t("Nothing was done here"), h("p", t("Remove a filter, or choose a shaded day."))),
    paged(`days ${project}`, dates, 4, ([date, entries]) => {
      const total = (name) => entries.reduce((sum, entry) => sum + entry[name], 0);
      const relative = { [today]: t("Today"), [addDays(today, -1)]: t("Yesterday") }[date];
      // An answer can arrive without changing the counts, but hardly on an old day.
      const version = relative ? generation : total("requests");
      return h(
        "section.day",
        { key: date },
        h(
          "h3",
          relative ?? calendar(date),
          relative && h("small", calendar(date)),
          h(
            "small.end",
            t("{0} session|{0} sessions", total("sessions")),
            " · ",
            t("{0} request|{0} requests", total("requests")),
          ),
        ),
        loaded(api.day(date, version), (report) => sessionsOf(date, report, project)),
      );
    }),
  );
}

function sessionsOf(date, { sessions, omitted }, project) {
  const shown = sessions.filter((session) => project === undefined || session.project === project);
  return [
    paged(date, shown, 12, (session) => sessionRow(session)),
    omitted > 0 && h("p.note", t("{0} earlier sessions of this day are not listed. Search finds them.", omitted)),
  ];
}
