// Translations of the passages on screen, where a translator or a language model is set up.

import { post } from "./api.js";
import { openForm } from "./dialog.js";
import { h } from "./dom.js";
import { fail } from "./notices.js";
import { changed, reader, shownIds, state } from "./state.js";

const AT_ONCE = 5; // passages, so that the first ones need not wait for a whole page

const known = new Map();
let isBusy = false;

// By the text, since an id may come to name another passage after a removal.
const key = (id) =>
  `${reader()} ${state.cards
    .get(id)
    ?.pieces.map(([text]) => text)
    .join("")}`;
const setting = () => `translations ${JSON.stringify(state.workspace.translator)}`;

/** A program runs unasked. A language model is sent nothing until the user has agreed. */
function isOn() {
  const translator = state.workspace?.translator;
  return (
    translator && (localStorage.getItem(setting()) ?? (translator.address ? "off" : "on")) === "on"
  );
}

function turn(position) {
  localStorage.setItem(setting(), position);
  changed();
}

export function translationSwitch() {
  if (!state.workspace.translator) return null;
  const { name, address } = state.workspace.translator;
  const text = `Each passage that you look at, unless it is in your language, will be sent to ${name} at ${address}.`;
  const confirm = () =>
    openForm({
      title: "Show translations?",
      fields: h("p", null, text),
      action: "Send and show",
      submit: () => turn("on"),
    });
  const onclick = () => (isOn() ? turn("off") : address ? confirm() : turn("on"));
  return h("button", { onclick, "aria-pressed": `${isOn()}` }, "Translations");
}

export function translation({ id, lang }) {
  if (!isOn() || lang === reader()) return null;
  const text = known.has(key(id)) ? (known.get(key(id)) ?? "No translation") : "Translating…";
  const title = `Translated by ${state.workspace.translator.name}`;
  return h("p.translation", { lang: reader(), dir: "auto", title }, text);
}

export async function loadTranslations() {
  if (isBusy || !isOn()) return;
  const isDue = (id) => !known.has(key(id)) && (state.cards.get(id)?.lang ?? reader()) !== reader();
  const passages = shownIds().filter(isDue).slice(0, AT_ONCE);
  if (!passages.length) return;
  const keys = passages.map(key);
  isBusy = true;
  try {
    const texts = await post("translate", { passages, reader: reader() });
    keys.forEach((each, at) => known.set(each, texts[at]));
  } catch ({ message }) {
    turn("off");
    fail(message);
  }
  isBusy = false;
  changed();
}
