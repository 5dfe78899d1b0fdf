// The first screens: the welcome, and the sources that the workspace holds.

import { addDocuments, addExample, replaceSource } from "./adding.js";
import { ask, lastChange } from "./changes.js";
import { button, h, table } from "./dom.js";
import { languages, state } from "./state.js";
import { newTopic } from "./topic-forms.js";
import { counted, languageName, number } from "./wording.js";

const NAMELESS = "Added without a name";

export function welcome() {
  return h(
    "div.empty.welcome",
    null,
    h("h1", null, "Label a few texts. The rest sort themselves."),
    h("p", null, "See what each language says about a topic, even one that you cannot read."),
    h(
      "ol",
      null,
      h("li", null, h("b", null, "Add documents"), "in English, Chinese or other languages."),
      h(
        "li",
        null,
        h("b", null, "Say what to find"),
        "with a codebook, from themes, or by labelling a few.",
      ),
      h("li", null, h("b", null, "Check and count"), "on a random sample, then export."),
    ),
    h(
      "div.actions",
      null,
      button("Add documents", "i", () => addDocuments(), ".primary"),
      button("Load the example", null, addExample),
    ),
    h("p.soft", null, "Or drop files here. Isthmus sends them nowhere."),
    lastChange(),
  );
}

export function documents() {
  const { sources, topics } = state.workspace;
  const size = (lang) =>
    `${counted(state.workspace.languages[lang].passages, "passage")} in ${languageName(lang)}`;
  const search = () => document.getElementById("search").focus();
  return [
    h(
      "header.heading",
      null,
      h("h1", null, "Documents"),
      h("span.soft"),
      button("Add documents", "i", () => addDocuments()),
    ),
    h(
      "div.page",
      null,
      h(
        "section.sources",
        null,
        table(["Source", "Documents", "Passages", "Labels", ""], sources.map(row), 1),
        h("p.soft", null, languages().map(size).join(" · ")),
      ),
      h(
        "section.panel",
        null,
        h("h2", null, topics.length ? "Start another topic" : "Next, start a topic"),
        h(
          "p.soft",
          null,
          "A topic is the documents that you sort, and the aspects that you sort them into.",
        ),
        h(
          "div.buttons",
          null,
          button("Sort all documents", null, newTopic, ".primary"),
          button("Search for a part of them", "/", search),
        ),
      ),
    ),
  ];
}

function row(source) {
  const name = source.name ?? NAMELESS;
  const action = (text, onclick) => h("button", { "aria-label": `${text} ${name}`, onclick }, text);
  return [
    h("b.file", null, name),
    ...[source.documents, source.passages, source.labels].map(number),
    h(
      "div.buttons",
      null,
      source.name && action("Replace", () => replaceSource(source)),
      action("Remove", () => ask("remove-source", { source: source.name }, "Remove")),
    ),
  ];
}
