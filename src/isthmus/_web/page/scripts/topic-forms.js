// Create, change and delete a topic.

import { post } from "./api.js";
import { ask } from "./changes.js";
import { field, openForm, option } from "./dialog.js";
import { button, h } from "./dom.js";
import { refresh } from "./loading.js";
import { fail } from "./notices.js";
import { sent } from "./outbox.js";
import { go } from "./place.js";
import { languages, state } from "./state.js";
import { languageName } from "./wording.js";

export function newTopic() {
  const query = state.place.query ?? "";
  openForm({
    title: query ? "Save as topic" : "New topic",
    fields: [
      field(
        "Name",
        { name: "name", value: query, required: true },
        query ? `It holds what “${query}” finds.` : "It holds all of your documents.",
      ),
      namesField("such as: rescue, losses, weather, health"),
      kinds(false),
    ],
    action: "Save topic",
    async submit({ name, names, kind }) {
      const aspects = namesIn(names);
      const variable = await post("topic/create", { name, query, aspects, tags: kind === "tags" });
      go({ topic: name, variable, show: !aspects.length && "codebook" });
    },
  });
}

export const namesField = (placeholder) =>
  field(
    "Aspects",
    { name: "names", placeholder },
    "The labels that you sort by, with commas. Leave this empty to bring a codebook, or to start from themes.",
  );

export const namesIn = (typed) => typed.split(/[,，、]/).filter((each) => each.trim());

export function kinds(hasTags, onchange) {
  const kind = (value, caption, hint) => {
    const checked = hasTags === (value === "tags");
    return option(caption, { type: "radio", name: "kind", value, checked, onchange }, hint);
  };
  return h(
    "div.kinds",
    { role: "radiogroup", "aria-label": "Aspects a passage" },
    kind("one", "One label", "A passage has one aspect."),
    kind("tags", "Tags", "It may have several, or none."),
  );
}

export function editTopic() {
  const { name, query, queries, top } = state.view.topic;
  const { revision } = state.view;
  const queryIn = (lang) =>
    field(`Query for ${languageName(lang)} only`, {
      name: `query ${lang}`,
      lang,
      value: queries[lang],
      placeholder: "Optional",
    });
  const known = languages().filter((lang) => lang !== "und");
  const limit = { name: "top", type: "number", min: 1, placeholder: "All" };
  openForm({
    title: `Edit “${name}”`,
    fields: [
      field("Name", { name: "name", value: name, required: true }),
      field(
        "Query",
        { name: "query", value: query, placeholder: "None: all documents" },
        "Labels stay, whatever the query finds.",
      ),
      known.map(queryIn),
      field("Most passages of each language", { ...limit, value: top }),
    ],
    extra: button(
      "Delete topic…",
      null,
      () => ask("delete-topic", { topic: state.topic }, "Delete"),
      ".warning",
    ),
    action: "Save",
    submit(values) {
      const queries = Object.fromEntries(known.map((lang) => [lang, values[`query ${lang}`]]));
      const change = { name: values.name, query: values.query, queries, top: Number(values.top) };
      return changeTopic(change, revision);
    },
  });
}

/** `seen` is the revision that the user had before them. The server refuses if it is stale. */
export async function changeTopic(change, seen = state.view.revision) {
  await saveForm("topic/change", { topic: state.topic, seen, ...change });
  go(state.place);
}

export const takeAll = () => changeTopic({ top: 0 }).catch(({ message }) => fail(message));

/** After a refusal the page catches up, so that the form opens anew on what is true now. */
export async function saveForm(path, body) {
  await sent();
  try {
    return await post(path, body);
  } catch (error) {
    refresh(0);
    throw error;
  }
}
