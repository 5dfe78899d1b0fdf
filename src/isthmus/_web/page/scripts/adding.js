// Bring in documents, the example, labelled examples, a codebook or a filled-in sheet.

import { post, upload } from "./api.js";
import { propose, review } from "./changes.js";
import { closeDialogs, field, openForm, option } from "./dialog.js";
import { button, h } from "./dom.js";
import { fail, toast } from "./notices.js";
import { allSaved } from "./outbox.js";
import { go } from "./place.js";
import { previewer } from "./preview.js";
import { state } from "./state.js";
import { withProgress } from "./working.js";

const WHOLE = "For reviews, posts and answers. Otherwise long texts are cut into passages.";

/** `dropped` holds the files, if the user has chosen them by dropping them on the page. */
export function addDocuments(dropped) {
  documentsForm("Add documents", previewer({ roles: ["text"], multiple: true, dropped }));
}

export function replaceSource({ name, documents, passages }) {
  documentsForm(`Replace ${name}`, previewer({ roles: ["text"] }), name, documents === passages);
}

function documentsForm(title, chosen, replaces = null, isWhole = false) {
  closeDialogs();
  const whole = option("Keep each document whole", { name: "whole", checked: isWhole }, WHOLE);
  async function submit({ whole }) {
    const [batch, problems] = [`${Math.random()}`, []];
    for (const { file, options } of chosen.files()) {
      try {
        await read("documents", file, { ...options, batch });
      } catch (error) {
        if (chosen.files().length === 1) throw error;
        problems.push(`${file.name} is left out. ${error.message}`);
      }
    }
    const files = chosen.files().length - problems.length;
    if (!files) throw new Error(problems.join(" "));
    await reviewDocuments({ batch, files, replaces, whole: Boolean(whole) }, problems);
    return false;
  }
  const fields = [chosen.fields, whole, chosen.more];
  openForm({ title, action: "Continue", classes: ".wide", fields, submit });
}

/** A file that looks like an edited source is taken to replace it, unless it is to stand `apart`. */
async function reviewDocuments(body, problems) {
  const proposal = await propose("documents", body);
  async function keepBoth({ target }) {
    target.closest("dialog").close();
    await reviewDocuments({ ...body, apart: true }, problems).catch(({ message }) => fail(message));
  }
  const other = proposal.replaces && !body.replaces && button("Keep both instead", null, keepBoth);
  review(proposal, proposal.replaces || body.replaces ? "Replace" : "Add", { problems, other });
}

export function addExamples() {
  const chosen = previewer({ roles: ["text", "label"] });
  const note =
    "Texts with their labels, in any language. They teach the model and are never counted. For tags, tick one 0/1 column for each.";
  openForm({
    title: "Bring labelled examples",
    action: "Continue",
    classes: ".wide",
    fields: [h("p.soft", null, note), chosen.fields, chosen.more],
    submit: () => bring("examples", chosen.files()[0].file, chosen.files()[0].options),
  });
}

export function addCodebook() {
  const hint =
    "A sheet with a row for each aspect, and a column named label. It may also have description, parent, examples, exclusions and variable.";
  sheetForm("Bring a codebook", "codebook", hint);
}

export function addLabels() {
  const hint = "The blind sheet with its label column filled in, or an export that you corrected.";
  const who = field("Who labelled it", {
    name: "coder",
    value: state.coder,
    placeholder: "Optional",
  });
  const force = option("Let it overwrite labels that this coder has given", { name: "force" });
  sheetForm("Bring a labelled sheet", "labels", hint, [who, force]);
}

function sheetForm(title, kind, hint, more) {
  const encoding = field("Encoding", { name: "encoding", placeholder: "Detected" });
  openForm({
    title,
    action: "Continue",
    fields: [
      field("File", { name: "file", type: "file", required: true }, hint),
      more,
      h("details", null, h("summary", null, "More options"), encoding),
    ],
    submit: ({ file, ...options }) => bring(kind, file, options),
  });
}

export async function addExample() {
  try {
    await withProgress("Adding the example", () => post("example"));
    go({ query: "flood" });
    toast("Added 20 model-written documents, on a flood and on electric cars");
  } catch (error) {
    fail(error.message, addExample);
  }
}

const read = (kind, file, options) =>
  withProgress(`Reading ${file.name}`, () => upload(kind, file, options));

async function bring(kind, file, options) {
  await allSaved();
  review(await read(kind, file, { ...options, topic: state.topic }), "Add");
  return false;
}
