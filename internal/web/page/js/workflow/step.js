// The panel of the chosen step or copy.

import * as api from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { badge, command, facts, loaded, paged, stateIcon, verbatim } from "../parts.js";
import { select } from "../state.js";
import { agentName, compact, dollars, duration, t, term } from "../words.js";
import { indexOf, kindName } from "./graph.js";
import { timeOf } from "./spans.js";

const part = (title, ...content) => h("section", { key: title }, h("h3", title), content);

export function stepPanel({ workflow_id, updated_at, drawing: { nodes }, now }, tree, id) {
  const node = nodes[indexOf(nodes, id)];
  const runs = tree.byStep.get(id) ?? [];
  // A completed step, whose output may be large, changes only by running again.
  const answer = api.step(workflow_id, id, node?.state === "completed" ? `run ${runs.length}` : updated_at);
  if (!node) return loaded(answer, () => null);

  const attempts = runs.flatMap((span) => span.children).filter((span) => span.kind === "attempt");
  const link = (other) => h("button.chip", { onclick: () => select({ step: other.id }) }, stateIcon(other.state), other.id);
  const text = (title, value) => value && part(title, verbatim(`${id} ${title}`, value));
  const isCopy = id !== node.id;
  return h(
    "section.card.panel",
    { key: id, "aria-label": t("Step") },
    h(
      "header",
      h(
        "div",
        h("h2", isCopy ? id : (node.name ?? id)),
        facts([icon(node.kind), kindName(node.kind)], node.name && h("code", node.id)),
      ),
      answer.data && badge(answer.data.state),
    ),
    loaded(answer, ({ definition, state, question, given = [], next, error, output, stderr, item, reported }) => [
      definition.description && h("section", h("p", definition.description)),
      state === "waiting" && part(t("Waiting for your answer"), h("p.question", question), command(next)),
      error && part(t("Error"), h("div", { "data-state": "failed" }, verbatim(`${id} error`, error))),
      given.map((fact) => text(factTitle(fact.name), fact.text)),
      !isCopy && node.copies?.length > 0 && part(t("{0} copy|{0} copies", node.copies.length), copies(node)),
      text(t("Item"), item),
      text(reported ? t("Output, as the agent reported it") : t("Output"), output),
      stderr && !error?.includes(stderr.trim()) && text(t("Standard error"), stderr),
      attempts.length > 0 &&
        part(
          t("Attempts"),
          paged(`${id} attempts`, attempts.toReversed(), 5, (span) => attempt(span, now, error)),
        ),
      given.length === 0 && [text(t("Prompt"), definition.prompt), text(t("Command"), definition.run)],
      settings(definition),
      isCopy
        ? part(t("Copy of"), link(node))
        : node.needs.length > 0 &&
          part(
            t("Needs"),
            h(
              "div.chips",
              paged(`${id} needs`, node.needs, 12, (i) => link(nodes[i])),
            ),
          ),
    ]),
  );
}

/** Titles what an approval is shown with. */
function factTitle(name) {
  const titles = { Starts: t("Once approved, it starts"), With: t("With"), "For each of": t("For each of") };
  return titles[name] ?? name.replace(/^After (.*)/, (_, step) => t("Output of {0}", step));
}

/** Draws a tile for each copy. Of many, those that need attention come first. */
function copies({ id, copies }) {
  const first = 60;
  const urgent = (i) => copies.length > first && ["failed", "waiting", "running"].includes(copies[i]);
  const order = [...copies.keys()];
  return h(
    "div.tiles",
    paged(`${id} copies`, [...order.filter(urgent), ...order.filter((i) => !urgent(i))], first, (i) =>
      h(
        "button.tile",
        {
          key: i,
          "data-state": copies[i],
          title: `${id}[${i}] · ${term(copies[i])}`,
          onclick: () => select({ step: `${id}[${i}]` }),
        },
        i,
      ),
    ),
  );
}

function attempt(span, now, shownError) {
  return h(
    "div.attempt",
    h("div.line", stateIcon(span.state), h("b", t("Attempt {0}", span.attempt)), h("small", duration(timeOf(span, now)))),
    facts(span.agent && agentName(span.agent), span.model, span.discipline),
    span.tokens + span.cost > 0 &&
      facts(
        t("{0} in, {1} out", compact(span.input_tokens ?? 0), compact(span.output_tokens ?? 0)),
        span.cost > 0 && dollars(span.cost),
        term(span.usage_source),
      ),
    span.error && span.error !== shownError && h("p", span.error),
  );
}

/** Lists the fields of a definition that have no place of their own, under their names in a workflow file. */
function settings(definition) {
  const placed = ["id", "name", "description", "needs", "prompt", "run"];
  const rest = Object.entries(definition).filter(([field]) => !placed.includes(field));
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return (
    rest.length > 0 &&
    part(
      t("Definition"),
      verbatim(`${definition.id} definition`, rest.map(([field, value]) => `${field}: ${shown(value)}`).join("\n")),
    )
  );
}
