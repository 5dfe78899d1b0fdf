// Each aspect's share, by any column or by date: the figure and its table.

import { later } from "./check.js";
import { h, table } from "./dom.js";
import { downloads } from "./exporting.js";
import { go, link, onward } from "./place.js";
import { grouping, sharesRequest } from "./results.js";
import { ownAspects, state } from "./state.js";
import { languageName, number, percent, range } from "./wording.js";
import { awaitingModel } from "./working.js";

const NAMES = { language: "Language", file: "Source file" };

export function shares() {
  const { results, view } = state;
  if (!view.learned && view.fresh) {
    return h("p.empty", null, "Shares need suggestions. Bring a codebook, or label two aspects.");
  }
  if (!view.settled) return awaitingModel();
  if (!results) return h("div.empty.slow", null, h("progress"), h("p", null, "Counting…"));
  const { groups = [], problem, ambiguous } = results;
  return h(
    "div.page",
    null,
    h(
      "div.buttons",
      null,
      groupChoice("Group by", "by", groups),
      state.place.by && groupChoice("and by", "then", groups),
      (ambiguous || state.place.first) && dateOrder(),
    ),
    problem
      ? refusal(problem, grouping())
      : [notes(results), figure(results, "shares", sharesRequest()), numbers(results)],
  );
}

/** Another variable among the `columns` has to be checked too, so the way there is shown. */
export function refusal(problem, columns) {
  const { topic } = state.place;
  const offer = ({ id, name }) => [
    " ",
    h("a.onward", { href: link({ topic, variable: id, show: "check" }) }, `Check ${name}`),
  ];
  const others = state.view.variables.filter(({ name }) => columns.includes(name));
  return h("p.panel.problem", null, problem, others.map(offer));
}

function groupChoice(caption, name, groups) {
  const { place } = state;
  const onchange = ({ target }) => {
    const chosen = { ...place, [name]: target.value };
    go({ ...chosen, then: chosen.by && chosen.by !== chosen.then && chosen.then });
  };
  const item = (value) =>
    h("option", { value, selected: value === (place[name] ?? "") }, groupName(value));
  const offered = groups.filter((value) => name === "by" || value !== place.by);
  return h("label", null, `${caption} `, h("select", { onchange }, ["", ...offered].map(item)));
}

export function groupName(value) {
  const [, column, period] = value.match(/^(?:input_)?(.*?)(?::(year|month|week|day))?$/s);
  if (period) return `${column}, by ${period}`;
  return Object.hasOwn(NAMES, value) ? NAMES[value] : column || "Nothing";
}

export function dateOrder() {
  const { first = "" } = state.place;
  const onchange = ({ target }) => go({ ...state.place, first: target.value });
  const item = ([value, text]) => h("option", { value, selected: value === first }, text);
  const orders = [
    ["", "Choose"],
    ["day", "3 April"],
    ["month", "March 4"],
  ];
  return h("label", null, "03/04 means ", h("select", { onchange }, orders.map(item)));
}

function notes({ basis, notes }) {
  const { sample } = state.view;
  const note = (text, offer) =>
    h("p.note", null, h("span", null, text), " ", onward(offer, "check"));
  const what =
    sample.unasked.length < ownAspects().length ? sample.unasked.join(", ") : "today's aspects";
  const unasked = `The sample was not asked about ${what}. Those shares are not corrected until it is.`;
  const uncorrected =
    "These shares count the model's mistakes too. A random sample corrects them, and gives error bars.";
  return h(
    "section",
    null,
    basis && h("p.soft", null, basis),
    sample.unasked.length > 0 && note(unasked, `Check ${number(sample.due)} again`),
    !sample.unasked.length &&
      sample.due > 0 &&
      note(`${number(sample.due)} of the sample are still to check.`, "Go on checking"),
    !sample.drawn && note(uncorrected, "Check a sample"),
    later(sample),
    notes.map((text) => h("p.note", null, text)),
  );
}

export function figure({ figure, noFigure }, what, request) {
  const picture = figure ? h("img", { src: figure, alt: "A plot of the table" }) : h("progress");
  return h(
    "section",
    null,
    downloads("Figure", noFigure ? [] : ["png", "svg", "pdf"], `${what}/figure`, request, what),
    noFigure ? h("p.soft", null, noFigure) : h("figure", null, picture),
  );
}

function numbers({ rows, total, basis }) {
  const by = grouping();
  const name = (value, at) =>
    value && by[at] === "language" ? languageName(value) : (value ?? "(empty)");
  const row = ({ group, label, level, documents, size, share, low, high }) => [
    ...group.map(name),
    level === "parent" ? h("b", null, `All of ${label}`) : label,
    number(documents),
    number(size),
    h("b", null, percent(share)),
    ...(basis ? [low === null ? "not corrected" : range(low, high)] : []),
  ];
  const headers = [
    ...by.map(groupName),
    state.view.variable || "Aspect",
    "Passages",
    "Out of",
    basis ? "Corrected share" : "Share",
  ];
  return h(
    "section",
    null,
    downloads("Table", ["xlsx", "csv"], "shares/table", sharesRequest(), "shares"),
    table([...headers, ...(basis ? ["95% interval"] : [])], rows.map(row), by.length + 1),
    total > rows.length &&
      h("p.soft", null, `The first ${rows.length} rows. A download has all ${number(total)}.`),
  );
}
