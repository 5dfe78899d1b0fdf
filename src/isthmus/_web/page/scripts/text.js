// A passage's words, marked and glossed.

import { h } from "./dom.js";
import { changed, reader, state } from "./state.js";

const CLOSING = /^[\p{Pe}\p{Pf}\p{Po}]+/u;

export function words(pieces) {
  // A line may break after any glossed word, so its punctuation has to go along with it.
  let carried = "";
  return pieces.map(([text, marked, gloss], position) => {
    const own = text.slice(carried.length);
    const written = marked ? h("mark", null, own) : own;
    carried = "";
    if (!gloss) return written;
    if (!state.glosses) return h("span", { title: gloss }, written);
    carried = pieces[position + 1]?.[0].match(CLOSING)?.[0] ?? "";
    // CSS draws the gloss, so that copying a passage or finding in the page sees only its text.
    const below = h("span.gloss", { lang: reader(), "data-gloss": gloss });
    return h("span.glossed", { title: gloss }, written, carried, below);
  });
}

export function toggleGlosses() {
  state.glosses = !state.glosses;
  localStorage.setItem("glosses", state.glosses ? "on" : "off");
  changed();
}
