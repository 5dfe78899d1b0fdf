// A topic's variables: several questions about the same passages, each with its own aspects.

import { post } from "./api.js";
import { ask } from "./changes.js";
import { field, openForm } from "./dialog.js";
import { button, h } from "./dom.js";
import { go, link } from "./place.js";
import { state } from "./state.js";
import { changeTopic, kinds, namesField, namesIn } from "./topic-forms.js";

export function variableSwitch() {
  const { variables } = state.view;
  const { topic, show } = state.place;
  const item = ({ id, name }) =>
    h("a", { href: link({ topic, variable: id, show }), "aria-current": id === state.topic }, name);
  const shown = variables.length > 1 && [h("span.soft", null, "Variable"), variables.map(item)];
  return h("nav.variables", { "aria-label": "Variables" }, shown);
}

export function variableSection() {
  const { variable, variables } = state.view;
  const text =
    "Optional. Ask another question of the same passages, such as their tone, and count one by the other.";
  return h(
    "section",
    null,
    h(
      "header",
      null,
      h("h2", null, "Variables"),
      variable && button(`Edit “${variable}”`, null, editVariable),
      button("Add a variable", null, addVariable),
    ),
    h(
      "p.soft",
      null,
      variables.length > 1
        ? "Each has its own aspects and labels. Switch between them at the top."
        : text,
    ),
  );
}

function addVariable() {
  openForm({
    title: "Add a variable",
    fields: [
      field("Name", { name: "name", required: true, placeholder: "such as: tone" }),
      namesField("such as: positive, negative"),
      kinds(false),
      !state.view.variable &&
        field("A name for the aspects that you have now", {
          name: "first",
          value: "aspect",
          required: true,
        }),
    ],
    action: "Add",
    async submit({ name, names, kind, first }) {
      const body = {
        topic: state.topic,
        name,
        first,
        aspects: namesIn(names),
        tags: kind === "tags",
      };
      go({
        topic: state.place.topic,
        variable: await post("variable/create", body),
        show: "codebook",
      });
    },
  });
}

function editVariable() {
  const { variable, variables, revision } = state.view;
  const remove = () => ask("delete-variable", { topic: state.topic }, "Delete");
  openForm({
    title: `Edit “${variable}”`,
    fields: field("Name", { name: "variable", value: variable, required: true }),
    extra: variables.length > 1 && button("Delete…", null, remove, ".warning"),
    action: "Save",
    submit: (values) => changeTopic(values, revision),
  });
}
