// Add files or the example, with progress.

import { get, post, upload } from "./api.js";
import { checkbox, closeDialogs, field, openDialog, openForm } from "./dialog.js";
import { button, h, patch } from "./dom.js";
import { fail, toast } from "./notices.js";
import { go } from "./place.js";
import { state } from "./state.js";
import { counted, number } from "./wording.js";

const POLL_MILLISECONDS = 300;

/** `dropped` holds the files, if the user has chosen them by dropping them on the page. */
export function addDocuments(dropped) {
  const picker = h("input", { type: "file", multiple: true, required: true });
  if (dropped) picker.files = dropped;
  closeDialogs();
  openForm({
    title: "Add documents",
    fields: [
      h(
        "label.field",
        null,
        h("span", null, "Files"),
        picker,
        h(
          "small",
          null,
          "CSV, Excel, JSON Lines, text, web pages or crawls. Languages are detected.",
        ),
      ),
      checkbox("A .txt file is one document, not one a line", "whole"),
      field("Text column", { name: "column", placeholder: "Detected" }),
      field("Encoding", { name: "encoding", placeholder: "Detected" }),
    ],
    action: "Add",
    submit: (options) => void addFiles([...picker.files], options),
  });
}

export async function addExample() {
  const { dialog, run } = progressDialog();
  try {
    await run("The example", () => post("example"));
    go({ query: "flood" });
    toast("Added 20 model-written documents, on a flood and on electric cars");
  } catch (error) {
    fail(error.message, addExample);
  }
  dialog.close();
}

async function addFiles(files, options) {
  closeDialogs();
  const { dialog, run } = progressDialog();
  const total = { read: 0, new: 0 };
  const notes = [];
  for (const [position, file] of files.entries()) {
    const caption =
      files.length > 1 ? `${file.name} (${position + 1} of ${files.length})` : file.name;
    try {
      const added = await run(caption, () => upload(file, options));
      total.read += added.read;
      total.new += added.new;
      notes.push(...added.notes.map((note) => h("li", null, note)));
    } catch (error) {
      notes.push(
        h("li.problem", null, `${file.name} was not added. ${inFormTerms(error.message)}`),
      );
    }
  }
  dialog.close();
  go(state.place);
  const rest = total.read > total.new ? `, of the ${number(total.read)} read` : "";
  const summary = `Added ${counted(total.new, "new document")}${rest}`;
  if (!notes.length) return toast(summary);
  const done = button("Done", null, closeDialogs, ".primary");
  openDialog(summary, [h("ul.notes", null, notes), h("footer", null, h("span"), done)]);
  done.focus();
}

const inFormTerms = (message) =>
  message.replace("--text-column", "“Text column”").replace("--encoding", "“Encoding”");

function progressDialog() {
  const body = h("div.adding", { role: "status" });
  const dialog = openDialog("Adding documents", body);
  const draw = (caption, step) =>
    patch(body, [
      h("p", null, caption),
      h("progress", step?.total ? { value: step.done, max: step.total } : null),
      h("p.soft", null, step ? describe(step) : "Working…"),
    ]);
  async function run(caption, work) {
    const poll = async () => draw(caption, await get("progress").catch(() => null));
    const polling = setInterval(poll, POLL_MILLISECONDS);
    draw(caption);
    return work().finally(() => clearInterval(polling));
  }
  return { dialog, run };
}

function describe({ description, done, total }) {
  if (total) return `${description}: ${number(done)} of ${number(total)}`;
  return done ? `${description}: ${number(done)}` : description;
}
