// A passage in its document.

import { post } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fail } from "./notices.js";
import { reader, state } from "./state.js";
import { words } from "./text.js";
import { languageName } from "./wording.js";

export async function openDocument(passage) {
  const { query, queries = {} } = state.view?.topic ?? state.place;
  try {
    show(await post("document", { passage, query, queries, reader: reader() }));
  } catch (error) {
    fail(error.message);
  }
}

function show({ document, source, lang, before, pieces, after }) {
  const passage = h("span.passage", null, words(pieces));
  const text = h(
    "div.text",
    { lang, dir: "auto", tabindex: 0, autofocus: true },
    words(before),
    passage,
    words(after),
  );
  const origin = h("p.soft", null, languageName(lang), source && `, from ${source}`);
  openDialog(document, [origin, text], ".document");
  passage.scrollIntoView({ block: "center" });
}
