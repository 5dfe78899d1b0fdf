// A topic's aspects with their descriptions and parents, and the examples that teach them.

import { addCodebook, addExamples } from "./adding.js";
import { editAspect } from "./aspect-forms.js";
import { ask, propose, review } from "./changes.js";
import { field, openForm } from "./dialog.js";
import { button, h, table } from "./dom.js";
import { fail } from "./notices.js";
import { onward } from "./place.js";
import { hasTags, ownAspects, state } from "./state.js";
import { teacherSection } from "./teacher.js";
import { changeTopic, kinds } from "./topic-forms.js";
import { variableSection } from "./variables.js";
import { number } from "./wording.js";

export function codebook() {
  const { examples, notes, learned } = state.view;
  const onchange = ({ target }) =>
    changeTopic({ tags: target.value === "tags" }).catch(({ message }) => fail(message));
  const headers = ["Aspect", "Description", "Parent", "Examples", "Labels", ""];
  return h(
    "div.page",
    null,
    h(
      "section.book",
      null,
      h(
        "header",
        null,
        h("h2", null, "Aspects"),
        ownAspects().length > 0 && [
          button("Find themes", null, findThemes),
          button("Bring a codebook", null, addCodebook),
        ],
      ),
      learned &&
        h(
          "p.soft",
          null,
          "Suggestions are ready. Go through the most useful passages under ",
          onward("Label next", "next"),
          ".",
        ),
      ownAspects().length ? table(headers, ownAspects().map(row), 3) : beginnings(),
      notes.map((note) => h("p.note", null, note)),
    ),
    h("section", null, h("h2", null, "How many aspects a passage has"), kinds(hasTags(), onchange)),
    h(
      "section",
      null,
      h(
        "header",
        null,
        h("h2", null, "Labelled examples"),
        button("Bring examples", null, addExamples),
      ),
      examples.length
        ? table(["File", "Examples", ""], examples.map(exampleRow), 1)
        : h(
            "p.soft",
            null,
            "Optional. Texts that are labelled already, in any language, teach the model too.",
          ),
    ),
    teacherSection(),
    variableSection(),
  );
}

function beginnings() {
  const way = (question, text, action) =>
    h("section.panel", null, h("h2", null, question), h("p.soft", null, text), action);
  const type = () => document.getElementById("new-aspect").focus();
  return h(
    "div.ways",
    null,
    way(
      "Have a codebook?",
      "A sheet with a row for each aspect.",
      button("Bring a codebook", null, addCodebook, ".primary"),
    ),
    way(
      "New to these texts?",
      "Isthmus groups them by subject, in all their languages together.",
      button("Find themes", null, findThemes, ".primary"),
    ),
    way(
      "Know what to look for?",
      "Type each name, and label a few passages.",
      button("Type aspects", null, type),
    ),
  );
}

function findThemes() {
  const hint =
    "Each theme becomes an aspect, which you can rename, merge or delete. Nothing leaves this machine.";
  openForm({
    title: "Find themes",
    fields: field(
      "How many",
      { name: "count", type: "number", min: 2, placeholder: "Let Isthmus choose" },
      hint,
    ),
    action: "Find",
    async submit({ count }) {
      review(await propose("themes", { topic: state.topic, count: Number(count) || null }), "Add");
      return false;
    },
  });
}

function row(aspect) {
  const { name, colour, description, parent, examples, labels } = aspect;
  const edit = { "aria-label": `Describe ${name}`, onclick: () => editAspect(aspect) };
  return [
    h("b.dotted", { "data-colour": colour }, name),
    description || h("span.soft", null, "None"),
    parent,
    number(examples),
    number(labels),
    h("button", edit, "Edit"),
  ];
}

function exampleRow([source, count]) {
  const onclick = () => ask("remove-examples", { topic: state.topic, source }, "Remove");
  return [
    h("b.file", null, source),
    number(count),
    h("button", { "aria-label": `Remove ${source}`, onclick }, "Remove"),
  ];
}
