// Add, edit, merge and delete aspects.

import { post } from "./api.js";
import { ask, propose, review } from "./changes.js";
import { choice, closeDialogs, field, openForm } from "./dialog.js";
import { button, h } from "./dom.js";
import { refresh } from "./loading.js";
import { fail } from "./notices.js";
import { go } from "./place.js";
import { aspects, state } from "./state.js";
import { saveForm } from "./topic-forms.js";

let adding = Promise.resolve(); // one after another, so that aspects keep the order of typing

/** The field keeps the focus, or the next name would run as shortcuts. */
export function addAspect(event) {
  event.preventDefault();
  const body = { topic: state.topic, name: event.target.elements.aspect.value };
  event.target.reset();
  adding = adding
    .then(() => post("aspect/create", body))
    .then(() => void refresh(0))
    .catch(({ message }) => fail(message));
}

export function editAspect(aspect) {
  const which = { topic: state.topic, aspect: aspect.id };
  const parents = [...new Set(Object.values(state.view.topic.parents))];
  openForm({
    title: `Edit “${aspect.name}”`,
    fields: [
      field("Name", { name: "name", value: aspect.name, required: true }),
      h(
        "label.field",
        null,
        h("span", null, "Description"),
        h("textarea", { name: "description", rows: 3 }, aspect.description),
        h("small", null, "What belongs here, in any language. The model reads it too."),
      ),
      field(
        "Parent",
        { name: "parent", value: aspect.parent, list: "parents", placeholder: "Optional" },
        "A heading under which several aspects are totalled.",
      ),
      h(
        "datalist",
        { id: "parents" },
        parents.map((value) => h("option", { value })),
      ),
    ],
    extra: [
      button("Delete…", null, () => ask("delete-aspect", which, "Delete"), ".warning"),
      button("Merge…", null, () => mergeAspect(aspect)),
    ],
    action: "Save",
    submit: (values) =>
      saveForm("aspect/change", { ...which, ...values, seen: aspect.revision }).then(() =>
        go(state.place),
      ),
  });
}

function mergeAspect(aspect) {
  const others = aspects().filter(({ id }) => id !== aspect.id);
  closeDialogs();
  openForm({
    title: `Merge “${aspect.name}”`,
    fields: [
      choice(
        "Into",
        "into",
        others.map(({ id, name }) => [id, name]),
      ),
      h("p", null, "That aspect gets all of this one's labels."),
    ],
    action: "Continue",
    async submit({ into }) {
      const body = { topic: state.topic, aspect: aspect.id, into: Number(into) };
      review(await propose("merge-aspect", body), "Merge");
      return false;
    },
  });
}
