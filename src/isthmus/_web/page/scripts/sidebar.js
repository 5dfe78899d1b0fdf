// The topics, and the open topic's aspects and chart.

import { chart } from "./chart.js";
import { h, keyCap } from "./dom.js";
import { addAspect, editAspect } from "./aspect-forms.js";
import { link } from "./place.js";
import { NONE, aspects, languages, state } from "./state.js";
import { counted, languageName } from "./wording.js";

export function sidebar() {
  if (!languages().length) return [];
  return [topics(), state.view ? [aspectList(), chart()] : !state.place.topic && collection()];
}

function topics() {
  const item = (topic) =>
    h(
      "li",
      null,
      h("a", { href: link({ topic }), "aria-current": topic === state.place.topic }, topic),
    );
  const { topics } = state.workspace;
  return h(
    "nav.topics",
    null,
    h("h2", null, "Topics"),
    topics.length
      ? h("ul", null, topics.map(item))
      : h("p.soft", null, "None yet. Search, then save the search as a topic."),
  );
}

function collection() {
  const row = (lang) => {
    const { documents, passages } = state.workspace.languages[lang];
    const size = `${counted(documents, "document")}, ${counted(passages, "passage")}`;
    return h("p", null, languageName(lang), h("br"), h("span.soft", null, size));
  };
  return h("section", null, h("h2", null, "Documents"), languages().map(row));
}

function aspectList() {
  const field = {
    id: "new-aspect",
    name: "aspect",
    placeholder: "Add an aspect",
    "aria-label": "Add an aspect",
  };
  return h(
    "section.aspects",
    null,
    h("h2", null, "Aspects", h("span", null, "labels")),
    h("ul", null, aspects().map(aspectRow)),
    h(
      "form.keyed",
      { onsubmit: addAspect },
      h("input", { ...field, required: true, autocomplete: "off" }),
      keyCap("+"),
    ),
  );
}

function aspectRow(aspect) {
  const { name, key, colour, labels } = aspect;
  const { topic } = state.place;
  const edit = {
    "aria-label": `Edit ${name}`,
    title: "Rename, merge or delete",
    onclick: () => editAspect(aspect),
  };
  return h(
    "li",
    { "data-colour": colour },
    h(
      "a",
      {
        href: link({ topic, aspect: name }),
        title: `Show all of “${name}”`,
        "aria-current": name === state.place.aspect,
      },
      keyCap(key ?? "·"),
      h("span.name", null, name),
      h("span.count", null, labels),
    ),
    name !== NONE && h("button.quiet", edit, "⋯"),
  );
}
