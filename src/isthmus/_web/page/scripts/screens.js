// The middle of the page: the welcome, a search or a topic.

import { addDocuments, addExample } from "./adding.js";
import { columns } from "./columns.js";
import { button, h, keyCap } from "./dom.js";
import { exportTopic } from "./exporting.js";
import { undo } from "./labelling.js";
import { go, link } from "./place.js";
import { queue } from "./queue.js";
import { inQueue, labelCount, languages, ownAspects, state } from "./state.js";
import { editTopic, saveSearch } from "./topic-forms.js";
import { counted, number } from "./wording.js";

const TABS = [
  ["next", "Label next"],
  [undefined, "All"],
  ["suggested", "Suggested"],
  ["labelled", "Labelled"],
];

export function screen() {
  if (!state.workspace) return [waiting()];
  if (!languages().length) return [welcome()];
  if (state.place.topic) return topic();
  return state.place.query ? search() : [start()];
}

function waiting() {
  if (state.error)
    return h("p.empty", null, "This could not be loaded. The message below says why.");
  return h("div.empty.slow", null, h("progress"), h("p", null, "Loading…"));
}

function welcome() {
  return h(
    "div.empty.welcome",
    null,
    h("h1", null, "Label a few passages. The rest sort themselves."),
    h("p", null, "See what each language says about a topic, even one that you cannot read."),
    h(
      "ol",
      null,
      h("li", null, h("b", null, "Add documents"), "in English, Chinese or other languages."),
      h("li", null, h("b", null, "Search once"), "for all of them, and save that as a topic."),
      h("li", null, h("b", null, "Label a few"), "of each aspect, then compare and export."),
    ),
    h(
      "div.actions",
      null,
      button("Add documents", "i", () => addDocuments(), ".primary"),
      button("Load the example", null, addExample),
    ),
    h("p.soft", null, "Or drop files here: CSV, Excel, JSON Lines, text or web pages."),
  );
}

function start() {
  return h(
    "div.empty",
    null,
    h(
      "h1",
      null,
      state.workspace.topics.length
        ? "Open a topic, or search for a new one"
        : "Search for a topic",
    ),
    h(
      "p",
      null,
      "Press ",
      h("kbd", null, "/"),
      " and type a few words, in any of the documents' languages.",
    ),
    button("Or sort all passages, with no search", null, saveSearch),
  );
}

function search() {
  return [
    h(
      "header.heading",
      null,
      h("h1", null, `Results for “${state.place.query}”`),
      h("span.soft", null, "Save the search to start labelling."),
      button("Save as topic", "s", saveSearch, ".primary"),
    ),
    state.loading ? waiting() : columns(),
  ];
}

function topic() {
  const { view, place } = state;
  if (!view) return [waiting()];
  const size = `${number(labelCount())} of ${counted(view.size, "passage")} labelled`;
  return [
    h(
      "header.heading",
      null,
      h("h1", null, place.topic),
      h("span.soft", null, size),
      !inQueue() && button("Undo", "u", undo),
      button("Edit topic", "t", editTopic),
      button("Export", "e", exportTopic),
    ),
    h("nav.tabs", null, tabs(), h("span.status.soft", { id: "status" }, status(view))),
    state.loading ? waiting() : inQueue() ? queue() : columns(),
  ];
}

function tabs() {
  const { topic, show, aspect } = state.place;
  const tab = (place, isOpen, ...text) => {
    const onclick = () => void (isOpen && go(state.place));
    return h("a", { href: link({ topic, ...place }), "aria-current": isOpen, onclick }, text);
  };
  return [
    TABS.map(([name, text]) =>
      tab(name && { show: name }, !aspect && name === show, text, name === "next" && keyCap("n")),
    ),
    aspect && tab({ aspect }, true, aspect),
  ];
}

function status({ problem, step, learned, fresh }) {
  if (problem) return h("span.problem", null, problem);
  if (!ownAspects().length) return h("b", null, "Name the topic's aspects first, on the left.");
  if (step?.total) {
    const text = `${step.description}: ${number(step.done)} of ${number(step.total)}. Keep labelling.`;
    return [text, h("progress", { value: step.done, max: step.total })];
  }
  if (!learned && fresh) {
    return h(
      "b",
      null,
      "Label passages of two aspects, by number key or click, to get suggestions.",
    );
  }
  return fresh ? "Suggestions are up to date" : "Updating suggestions…";
}
