// The topics, and the open topic's aspects and chart.

import { lastChange } from "./changes.js";
import { chart } from "./chart.js";
import { h, keyCap } from "./dom.js";
import { addAspect, editAspect } from "./aspect-forms.js";
import { here, link } from "./place.js";
import { NONE, aspects, languages, state } from "./state.js";
import { newTopic } from "./topic-forms.js";
import { number } from "./wording.js";

export function sidebar() {
  if (!languages().length) return [];
  return [places(), state.view && [aspectList(), !state.blind && chart()], lastChange()];
}

function places() {
  const { topics, sources } = state.workspace;
  const item = (place, isOpen, ...text) =>
    h("li", null, h("a", { href: link(place), "aria-current": isOpen }, text));
  const size = sources.reduce((sum, { documents }) => sum + documents, 0);
  const isHome = !state.place.topic && !state.place.query;
  const add = { "aria-label": "New topic", title: "New topic", onclick: newTopic };
  return h(
    "nav.topics",
    null,
    h("ul", null, item({}, isHome, "Documents", h("span.count", null, number(size)))),
    h("h2", null, "Topics", h("button.quiet", add, "+")),
    topics.length
      ? h(
          "ul",
          null,
          topics.map(({ name, variables }) =>
            item({ topic: name }, variables.includes(state.topic), name),
          ),
        )
      : h("p.soft", null, "None yet."),
  );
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
    h("h2", null, state.view.variable || "Aspects", !state.blind && h("span", null, "labels")),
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
  const { id, name, description, key, colour, labels } = aspect;
  const edit = {
    "aria-label": `Edit ${name}`,
    title: "Edit, merge or delete",
    onclick: () => editAspect(aspect),
  };
  return h(
    "li",
    { "data-colour": colour },
    h(
      "a",
      {
        href: link(here({ aspect: id })),
        title: description || `Show all of “${name}”`,
        "aria-current": `${id}` === state.place.aspect,
      },
      keyCap(key ?? "·"),
      h("span.name", null, name),
      !state.blind && h("span.count", null, number(labels)),
    ),
    name !== NONE && h("button.quiet", edit, "⋯"),
  );
}
