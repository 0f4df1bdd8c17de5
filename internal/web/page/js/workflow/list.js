import * as api from "../api.js";
import { h } from "../dom.js";
import { card, command, empty, facts, loaded, meter, stateIcon } from "../parts.js";
import { href, local, update } from "../state.js";
import { ago, obstacle, t } from "../words.js";

export function listPage() {
  const state = local("workflows", { limit: 50 });
  return h(
    "div.narrow",
    h("header.heading", h("h1", t("Workflows"))),
    loaded(api.workflows(state.limit), ({ open, finished, more }) =>
      h(
        "div.stack",
        open.length > 0 && card(t("Open"), null, open.map(row)),
        finished.length > 0 &&
          card(
            t("Finished"),
            null,
            finished.map(row),
            more && h("button.more", { onclick: () => update(state, { limit: state.limit * 2 }) }, t("Show more")),
          ),
        open.length + finished.length === 0 && h("section.card", nothingYet()),
      ),
    ),
  );
}

function row({ id, name, state, dir, step_count, updated_at, blocked, reason, progress }) {
  return h(
    "article.row.run",
    { key: id },
    stateIcon(progress?.waiting ? "waiting" : state),
    h(
      "div",
      h("div.line", h("a.item.clipped", { href: href({ page: "workflows", id }) }, name), facts(h("code", id), dir)),
      reason && h("p.clipped", obstacle({ blocked, reason })),
    ),
    h("div.extent", t("{0} step|{0} steps", progress?.total ?? step_count), progress && meter(progress)),
    h("time", ago(updated_at)),
  );
}

function nothingYet() {
  return empty(
    "workflows",
    t("No workflows yet"),
    h("p", t("Ask your agent to plan a job with SoloFlow, or try a small one. It appears here as it runs.")),
    command(
      `echo 'steps: [{id: wait, run: sleep 3}, {id: greet, needs: [wait], run: echo hello}]' | soloflow-mcp run /dev/stdin`,
    ),
  );
}
