// One passage, with its label or suggestion and the buttons that label it.

import { select } from "./cursor.js";
import { h, keyCap, lazy } from "./dom.js";
import { label } from "./labelling.js";
import { openDocument } from "./reading.js";
import { aspects, colourOf, currentId, state } from "./state.js";
import { words } from "./text.js";
import { percent } from "./wording.js";

export function card(id) {
  const passage = state.cards.get(id);
  const isCurrent = id === currentId();
  const attributes = {
    id: `passage-${id}`,
    tabindex: -1,
    "aria-current": isCurrent,
    "data-by": passage?.by,
    "data-colour": colourOf(passage?.aspect),
    onclick: () => select(id, { scroll: false }),
  };
  if (!passage) return h("article.card.waiting", attributes);
  // Tab visits only the current card, or it would take hundreds of presses to cross a list.
  const tabindex = isCurrent ? 0 : -1;
  const source = { tabindex, title: "Open in its document (o)", onclick: () => openDocument(id) };
  return h(
    "article.card",
    attributes,
    h("header", null, h("button.source", source, passage.document), verdict(passage, tabindex)),
    text(passage),
    state.view?.learned && nearest(passage.nearest, tabindex),
    state.view &&
      h(
        "div.choices",
        null,
        aspects().map((each) => choice(passage, each, tabindex)),
      ),
  );
}

function text({ lang, pieces }) {
  const key = JSON.stringify([state.glosses, pieces]);
  return lazy(h("p.text", { lang, dir: "auto" }), key, () => words(pieces));
}

function verdict(passage, tabindex) {
  const { aspect, by, confidence, reason } = passage;
  if (by === "person") return h("span.verdict", { title: "Your label" }, `✓ ${aspect}`);
  if (by !== "model") return reason && h("span.soft", null, `No suggestion: ${reason}`);
  return h(
    "button.verdict",
    { tabindex, title: "Accept this suggestion (a)", onclick: () => label(passage, aspect) },
    h("span.soft", null, "suggested"),
    h("b", null, aspect),
    confidence !== null && h("span.confidence", null, percent(confidence)),
    keyCap("a"),
  );
}

// The line keeps its room when it is empty, so that cards do not shift under the mouse.
function nearest(neighbour, tabindex) {
  if (!neighbour) return h("div.nearest");
  const { id, aspect, lang, text } = neighbour;
  return h(
    "button.nearest",
    { tabindex, title: text, "data-colour": colourOf(aspect), onclick: () => openDocument(id) },
    "Nearest labelled ",
    h("b", null, aspect),
    " ",
    h("span", { lang }, text),
  );
}

function choice(passage, { name, key, colour }, tabindex) {
  const chosen = passage.by === "person" && passage.aspect === name;
  // The second half of a double click would clear the label, or give it to the next passage.
  const onclick = (event) => event.detail < 2 && label(passage, chosen ? null : name);
  return h(
    "button.choice",
    { tabindex, onclick, "aria-pressed": `${chosen}`, "data-colour": colour },
    key && keyCap(key),
    name,
  );
}
