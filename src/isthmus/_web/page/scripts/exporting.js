// Download a topic's sheet, report or model.

import { fetchFile } from "./api.js";
import { choice, openForm, option } from "./dialog.js";
import { h } from "./dom.js";
import { fail } from "./notices.js";
import { allSaved } from "./outbox.js";
import { state } from "./state.js";
import { withProgress } from "./working.js";

const FORMATS = [
  ["xlsx", "Excel workbook"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
];
const SUFFIXES = { report: "html", model: "model" };

export function exportTopic() {
  const { topic } = state.place;
  const kind = (value, caption, hint) =>
    option(caption, { type: "radio", name: "kind", value, checked: value === "export" }, hint);
  openForm({
    title: `Export “${topic}”`,
    classes: ".exporting",
    fields: [
      kind(
        "export",
        "The sheet",
        "Your own columns, with each passage's aspect, who chose it, and the model's own answer.",
      ),
      h(
        "div.of-sheet",
        null,
        choice("Format", "suffix", FORMATS),
        option("Only the passages that people labelled", { name: "only" }),
      ),
      kind(
        "report",
        "The report",
        "One page on what the model found, with a methods paragraph to cite.",
      ),
      kind("model", "The model", "To label other files later, outside this app."),
      h("p.soft", null, "The figure and its table are under “Shares”."),
    ],
    action: "Download",
    submit({ kind, suffix, only }) {
      const body = { suffix, labels_only: Boolean(only) };
      return download(kind, body, `${topic}.${SUFFIXES[kind] ?? suffix}`);
    },
  });
}

async function download(path, body, name) {
  await allSaved();
  const title = state.view.settled ? "Preparing the file" : "Waiting for the final model";
  const file = await withProgress(title, () => fetchFile(path, { topic: state.topic, ...body }));
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** For a button. `body` has the file's `suffix`. */
export const save = (path, body, what) =>
  download(path, body, `${state.place.topic} ${what}.${body.suffix}`).catch(({ message }) =>
    fail(message),
  );

/** A heading with a button for each format of what stands below it. */
export function downloads(title, suffixes, path, body, what) {
  const item = (suffix) => {
    const format = suffix === "xlsx" ? "Excel" : suffix.toUpperCase();
    const onclick = () => save(path, { ...body, suffix }, what);
    return h("button", { onclick, "aria-label": `Download ${format}` }, `↓ ${format}`);
  };
  return h("header", null, h("h2", null, title), suffixes.map(item));
}
