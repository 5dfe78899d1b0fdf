// Download a topic's passages, or its model.

import { download } from "./api.js";
import { checkbox, choice, openForm } from "./dialog.js";
import { h } from "./dom.js";
import { inTurn } from "./loading.js";
import { state } from "./state.js";

const FORMATS = [
  ["xlsx", "Excel workbook"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
  ["model", "The model, for isthmus predict and isthmus serve"],
];

export function exportTopic() {
  const { topic } = state.place;
  openForm({
    title: `Export “${topic}”`,
    fields: [
      choice("Format", "suffix", FORMATS),
      checkbox("Only the passages that I labelled", "only"),
      h(
        "p.soft",
        null,
        "Each passage comes with its document, offsets, aspect and confidence, and who chose the aspect.",
      ),
      state.view.step &&
        h("p", null, "Encoding is still under way. Suggestions will be better once it ends."),
    ],
    action: "Download",
    async submit({ suffix, only }) {
      const body = { topic, suffix, labels_only: Boolean(only) };
      const file = await inTurn(() => download(suffix === "model" ? "model" : "export", body));
      const href = URL.createObjectURL(file);
      h("a", { href, download: `${topic}.${suffix}` }).click();
      URL.revokeObjectURL(href);
    },
  });
}
