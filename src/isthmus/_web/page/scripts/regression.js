// What predicts an aspect: a regression that the checked sample corrects for the model's mistakes.

import { field, option } from "./dialog.js";
import { h, table } from "./dom.js";
import { downloads } from "./exporting.js";
import { go, onward } from "./place.js";
import { regressionRequest } from "./results.js";
import { dateOrder, figure, groupName, refusal } from "./shares.js";
import { ownAspects, state } from "./state.js";
import { decimal } from "./wording.js";
import { awaitingModel } from "./working.js";

export function regression() {
  const { results, view } = state;
  if (!view.settled) return awaitingModel();
  if (!view.sample.drawn || !view.learned) {
    const text =
      "A regression on a model's labels is biased, even when nine in ten are right. A checked " +
      "random sample corrects it, so that comes first.";
    const parts = [
      h("h2", null, "What predicts an aspect?"),
      h("p", null, text),
      onward("Check a sample", "check"),
    ];
    return h("div.page", null, h("section.panel", null, parts));
  }
  if (!results) return h("div.empty.slow", null, h("progress"), h("p", null, "Fitting…"));
  return h(
    "div.page",
    null,
    question(results.columns ?? []),
    (results.ambiguous || state.place.first) && dateOrder(),
    results.problem && refusal(results.problem, regressionRequest().predictors),
    results.rows && [terms(results), figure(results, "regression", regressionRequest())],
  );
}

function question(columns) {
  const { outcome = "", predictors, formula, cluster = "" } = regressionRequest();
  const onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(event.target);
    go({
      ...state.place,
      ...Object.fromEntries(form),
      predictors: JSON.stringify(form.getAll("predictors")),
    });
  };
  const list = (name, values, chosen, text) =>
    h(
      "select",
      { name },
      values.map((value) => h("option", { value, selected: value === chosen }, text(value))),
    );
  const tick = (value) =>
    option(groupName(value), { name: "predictors", value, checked: predictors.includes(value) });
  const names = ownAspects().map(({ name }) => name);
  return h(
    "form.panel.question",
    { onsubmit },
    h("label", null, "Whether a passage is ", list("outcome", names, outcome, String)),
    h("div.kinds", { role: "group", "aria-label": "Predictors" }, "depends on", columns.map(tick)),
    h(
      "label",
      null,
      "Passages come in clusters by ",
      list(
        "cluster",
        ["", ...columns.filter((name) => !/:(year|month)$/.test(name))],
        cluster,
        groupName,
      ),
    ),
    h(
      "details",
      { open: Boolean(formula) },
      h("summary", null, "Write a formula instead"),
      field("Formula", {
        name: "formula",
        value: formula,
        placeholder: "such as: blame ~ state * year",
      }),
    ),
    h("div.buttons", null, h("button.primary", null, "Fit")),
  );
}

function terms({ rows, formula, scale, basis, notes }) {
  const row = ({ term, estimate, low, high, uncorrected }) => [
    h("b", null, term),
    h("b", null, decimal(estimate)),
    `${decimal(low)} to ${decimal(high)}`,
    decimal(uncorrected),
  ];
  return h(
    "section",
    null,
    downloads(scale, ["xlsx", "csv"], "regression/table", regressionRequest(), "regression"),
    table(["Term", "Corrected", "95% interval", "Uncorrected"], rows.map(row), 1),
    h("p.soft", null, h("code", null, formula), " · ", basis),
    notes.map((text) => h("p.note", null, text)),
  );
}
