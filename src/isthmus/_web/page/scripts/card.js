// One passage, with its label or suggestion and the buttons that label it.

import { once, select } from "./cursor.js";
import { h, keyCap, lazy } from "./dom.js";
import { accept, choose } from "./labelling.js";
import { openDocument } from "./reading.js";
import {
  aspectOf,
  aspects,
  cardOf,
  currentId,
  isSuggested,
  namesOf,
  ownLabel,
  state,
} from "./state.js";
import { words } from "./text.js";
import { translation } from "./translations.js";
import { coderName, percent } from "./wording.js";

const FEW = 8; // aspects; with more, only the current card has their buttons
const WHOSE = { model: "suggested", teacher: "language model", others: "other coders" };

export function card(id) {
  const passage = cardOf(id);
  const isCurrent = id === currentId();
  const attributes = {
    id: `passage-${id}`,
    tabindex: -1,
    "aria-current": isCurrent,
    "data-by": passage?.by,
    "data-colour": aspectOf(passage?.aspects?.[0])?.colour,
    onclick: () => select(id, { scroll: false }),
  };
  if (!passage) return h("article.card.waiting", attributes);
  // Tab visits only the current card, or it would take hundreds of presses to cross a list.
  const tabindex = isCurrent ? 0 : -1;
  const source = { tabindex, title: "Open in its document (o)", onclick: () => openDocument(id) };
  const choices = state.view && (isCurrent || aspects().length <= FEW) ? aspects() : [];
  return h(
    "article.card",
    attributes,
    h("header", null, h("button.source", source, passage.document), verdict(passage, tabindex)),
    text(passage),
    translation(passage),
    passage.coded && h("ul.coded", null, Object.entries(passage.coded).map(opinion)),
    state.view?.learned &&
      !state.blind &&
      !passage.coded &&
      state.place.show !== "check" &&
      nearest(passage.nearest, tabindex),
    choices.length > 0 &&
      h(
        "div.choices",
        null,
        choices.map((each) => choice(passage, each, tabindex)),
      ),
  );
}

function text({ lang, pieces }) {
  const key = JSON.stringify([state.glosses, pieces]);
  return lazy(h("p.text", { lang, dir: "auto" }), key, () => words(pieces));
}

const opinion = ([coder, ids]) =>
  h(
    "li",
    { "data-colour": aspectOf(ids[0])?.colour },
    `${coderName(coder)}: `,
    h("b", null, namesOf(ids)),
  );

function verdict(passage, tabindex) {
  const { by, sampled, confidence, reason } = passage;
  const names = namesOf(passage.aspects ?? []) || "no label";
  if (by === "person")
    return h(
      "span.verdict",
      { title: passage.own?.length ? "Your label, saved" : "Settled" },
      `✓ ${names}`,
    );
  if (by === "pending") return h("span.verdict.pending", null, `Saving: ${names}`);
  if (by === "unsaved") return h("span.verdict.unsaved", null, `Not saved: ${names}`);
  if (sampled) return h("span.soft", null, "In the random sample, so no suggestion");
  if (!isSuggested(passage)) return reason && h("span.soft", null, `No suggestion: ${reason}`);
  return h(
    "button.verdict",
    { tabindex, title: "Accept this suggestion (a)", ...once(() => accept(passage)) },
    h("span.soft", null, WHOSE[by]),
    h("b", null, names),
    confidence !== null && h("span.confidence", null, percent(confidence)),
    keyCap("a"),
  );
}

// The line keeps its room when it is empty, so that cards do not shift under the mouse.
function nearest(neighbour, tabindex) {
  if (!neighbour) return h("div.nearest");
  const { id, lang, text } = neighbour;
  const { name, colour } = aspectOf(neighbour.aspect) ?? {};
  return h(
    "button.nearest",
    { tabindex, title: text, "data-colour": colour, onclick: () => openDocument(id) },
    "Nearest labelled ",
    h("b", null, name),
    " ",
    h("span", { lang }, text),
  );
}

function choice(passage, aspect, tabindex) {
  const { id, name, description, key, colour } = aspect;
  const attributes = {
    tabindex,
    title: description || null,
    "aria-pressed": `${ownLabel(passage).includes(id)}`,
    "data-colour": colour,
    ...once(() => choose(passage, aspect)),
  };
  return h("button.choice", attributes, key && keyCap(key), name);
}
