// The middle of the page: the documents, a search or a topic.

import { check } from "./check.js";
import { codebook } from "./codebook.js";
import { chooseCoder, coders, settling } from "./coders.js";
import { columns } from "./columns.js";
import { documents, welcome } from "./documents.js";
import { button, h, keyCap } from "./dom.js";
import { exportTopic } from "./exporting.js";
import { undo } from "./labelling.js";
import { go, here, link } from "./place.js";
import { labelNext } from "./queue.js";
import { regression } from "./regression.js";
import { shares } from "./shares.js";
import { aspectOf, inList, languages, ownAspects, state } from "./state.js";
import { teacher } from "./teacher.js";
import { editTopic, newTopic, takeAll } from "./topic-forms.js";
import { variableSwitch } from "./variables.js";
import { counted, number, percent } from "./wording.js";

const TABS = [
  ["codebook", "Codebook", codebook],
  ["next", "Label next", labelNext],
  [undefined, "All", columns],
  ["suggested", "Suggested", columns],
  ["labelled", "Labelled", columns],
  ["coders", "Coders", coders],
  ["check", "Check", check],
  ["shares", "Shares", shares],
  ["regression", "Regression", regression],
];
// Screens that lie behind a tab.
const BEHIND = { teacher: ["codebook", teacher], settle: ["coders", settling] };
// Those that would tell a blind coder what the model or the others think.
const TELLING = ["suggested", "coders", "settle", "shares", "regression"];

export function screen() {
  if (!state.workspace) return [waiting()];
  if (!languages().length) return [welcome()];
  if (state.place.topic) return topic();
  return state.place.query ? search() : documents();
}

function waiting() {
  if (state.error)
    return h("p.empty", null, "This could not be loaded. The message below says why.");
  return h("div.empty.slow", null, h("progress"), h("p", null, "Loading…"));
}

function search() {
  return [
    h(
      "header.heading",
      null,
      h("h1", null, `Results for “${state.place.query}”`),
      h("span.soft", null, "Save the search to start labelling."),
      button("Save as topic", "s", newTopic, ".primary"),
    ),
    state.loading ? waiting() : columns(),
  ];
}

function topic() {
  const { view, place } = state;
  if (!view) return [waiting()];
  const size = `${number(view.labelled)} of ${counted(view.size, "passage")} labelled`;
  const [, , own] = TABS.find(([name]) => name === place.show) ?? TABS[0];
  const body =
    state.blind && TELLING.includes(place.show) ? hidden : (BEHIND[place.show]?.[1] ?? own);
  return [
    h(
      "header.heading",
      null,
      h("h1", null, place.topic),
      h("span.soft", null, size),
      inList() && button("Undo", "u", undo),
      button("Edit topic", "t", editTopic),
      button("Export", "e", exportTopic),
    ),
    variableSwitch(),
    h(
      "nav.tabs",
      null,
      h("div", null, tabs()),
      h("span.status.soft", { id: "status" }, status(view)),
    ),
    h(
      "div.full",
      null,
      view.cut &&
        h("p.note", null, h("span", null, view.cut), button("Take them all", null, takeAll)),
    ),
    state.loading ? waiting() : body(),
  ];
}

const hidden = () =>
  h(
    "div.empty",
    null,
    "This is hidden while you code blind.",
    button("Stop coding blind…", null, chooseCoder),
  );

function tabs() {
  const { show, aspect } = state.place;
  const tab = (place, isOpen, ...text) => {
    const onclick = () => void (isOpen && !BEHIND[show] && go(state.place));
    return h("a", { href: link(here(place)), "aria-current": isOpen, onclick }, text);
  };
  return [
    TABS.map(([name, text]) =>
      tab(
        { show: name },
        !aspect && name === (BEHIND[show]?.[0] ?? show),
        text,
        name === "next" && keyCap("n"),
      ),
    ),
    aspect && tab({ aspect }, true, aspectOf(Number(aspect))?.name ?? "A deleted aspect"),
  ];
}

function status({ problem, step, read, learned, fresh, settled }) {
  const unsaved = [...state.outbox.values()];
  if (unsaved.some(({ failed }) => failed))
    return h("span.problem", null, "Not everything is saved");
  if (unsaved.length) return "Saving…";
  if (problem) return h("span.problem", null, problem);
  if (step?.total) {
    const text = `${learned && !settled ? "Provisional suggestions. " : ""}${step.description}: ${percent(step.done / step.total)}`;
    return [text, h("progress", { value: step.done, max: step.total })];
  }
  if (!ownAspects().length) return h("b", null, "Start with the codebook");
  if (step && !read) return `${step.description}…`;
  if (!learned && fresh) return h("b", null, "Label two aspects to get suggestions");
  if (!fresh) return "Updating suggestions…";
  return settled ? "Suggestions are up to date" : "Provisional suggestions, from words alone…";
}
