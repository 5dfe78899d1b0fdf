// Add, rename, merge and delete aspects.

import { post } from "./api.js";
import { choice, closeDialogs, field, openForm } from "./dialog.js";
import { button, h } from "./dom.js";
import { inTurn, refresh } from "./loading.js";
import { fail } from "./notices.js";
import { go } from "./place.js";
import { aspects, state } from "./state.js";
import { counted } from "./wording.js";

export async function addAspect(event) {
  event.preventDefault();
  const body = { topic: state.place.topic, aspect: event.target.elements.aspect.value };
  event.target.reset();
  event.target.elements.aspect.blur();
  await inTurn(() => post("aspect/create", body)).catch((error) => fail(error.message));
  refresh(0);
}

export function editAspect(aspect) {
  openForm({
    title: `Edit “${aspect.name}”`,
    fields: field("Name", { name: "name", value: aspect.name, required: true }),
    extra: [
      button("Delete…", null, () => deleteAspect(aspect), ".warning"),
      button("Merge…", null, () => mergeAspect(aspect)),
    ],
    action: "Rename",
    submit: ({ name }) => change("aspect/rename", { aspect: aspect.name, name }),
  });
}

function mergeAspect({ name: aspect, labels }) {
  const others = aspects().filter(({ name }) => name !== aspect);
  closeDialogs();
  openForm({
    title: `Merge “${aspect}”`,
    fields: [
      choice(
        "Into",
        "name",
        others.map(({ name }) => [name, name]),
      ),
      h(
        "p",
        null,
        `That aspect gets ${counted(labels, "label")} from this one. A merge cannot be undone.`,
      ),
    ],
    action: "Merge",
    submit: ({ name }) => change("aspect/rename", { aspect, name, merge: true }),
  });
}

function deleteAspect({ name: aspect, labels }) {
  closeDialogs();
  openForm({
    title: `Delete “${aspect}”?`,
    fields: h("p", null, `This deletes the aspect and ${counted(labels, "label")} for good.`),
    action: "Delete",
    danger: true,
    submit: () => change("aspect/delete", { aspect }),
  });
}

async function change(path, body) {
  const { topic, aspect } = state.place;
  await inTurn(() => post(path, { topic, ...body }));
  // Undoing to the old name would bring the aspect back.
  state.undo = state.undo.filter(({ previous }) => previous !== body.aspect);
  go(aspect === body.aspect ? { topic } : state.place);
}
