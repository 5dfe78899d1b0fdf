// Create, change and delete a topic.

import { post } from "./api.js";
import { closeDialogs, field, openForm } from "./dialog.js";
import { button, h } from "./dom.js";
import { go } from "./place.js";
import { labelCount, languages, state } from "./state.js";
import { counted, languageName } from "./wording.js";

export function saveSearch() {
  const query = state.place.query ?? "";
  openForm({
    title: "Save as topic",
    fields: [
      field("Name", { name: "topic", value: query, required: true }),
      field(
        "Aspects",
        { name: "names", placeholder: "such as: rescue, losses, weather, health" },
        "The sides of the topic that you want to tell apart, with commas. You can change them later.",
      ),
    ],
    action: "Save topic",
    async submit({ topic, names }) {
      const aspects = names.split(/[,，、]/).filter((name) => name.trim());
      go({ topic: await post("topic/create", { topic, query, aspects }) });
    },
  });
}

export function editTopic() {
  const { name: topic, query, queries, top } = state.view.topic;
  const queryIn = (lang) =>
    field(`Query for ${languageName(lang)} only`, {
      name: lang,
      lang,
      value: queries[lang],
      placeholder: "Optional",
    });
  openForm({
    title: `Edit “${topic}”`,
    fields: [
      field("Query", { name: "query", value: query }, "Labels stay, whatever the query finds."),
      languages()
        .filter((lang) => lang !== "und")
        .map(queryIn),
      field("Passages of each language", {
        name: "top",
        type: "number",
        min: 1,
        value: top,
        required: true,
      }),
    ],
    extra: button("Delete topic", null, () => deleteTopic(topic), ".warning"),
    action: "Save",
    async submit({ query, top, ...queries }) {
      await post("topic/change", { topic, query, queries, top: Number(top) });
      go(state.place);
    },
  });
}

function deleteTopic(topic) {
  closeDialogs();
  openForm({
    title: `Delete “${topic}”?`,
    fields: h(
      "p",
      null,
      `This deletes the topic and ${counted(labelCount(), "label")} for good. The documents stay.`,
    ),
    action: "Delete",
    danger: true,
    async submit() {
      await post("topic/delete", { topic });
      go({});
    },
  });
}
