// Give, accept, clear and undo labels. Each shows at once, and is taken back if it is not saved.

import { post } from "./api.js";
import { moveBy, select } from "./cursor.js";
import { inTurn, refresh } from "./loading.js";
import { fail, toast } from "./notices.js";
import { changed, currentCard, inQueue, state } from "./state.js";

let unsaved = 0;

export const hasUnsavedLabels = () => unsaved > 0;

/** An `aspect` of null clears the label. */
export function label(card, aspect) {
  const previous = card.by === "person" ? card.aspect : null;
  if (aspect !== previous) state.undo.push({ card, previous });
  if (inQueue() && aspect !== null) {
    state.queue = state.queue.filter((id) => id !== card.id);
    state.loading = !state.queue.length;
    toast(`Labelled ${card.document} as “${aspect}”`);
  }
  save(card, aspect);
}

export function labelCurrent(aspect) {
  const card = currentCard();
  if (!state.view || !card) return;
  label(card, aspect);
  if (!inQueue() && aspect !== null) moveBy(1);
}

export function acceptCurrent() {
  const card = currentCard();
  if (card?.by === "model") labelCurrent(card.aspect);
}

export function undo() {
  if (!state.undo.length) return toast("Nothing to undo");
  const { card, previous } = state.undo.pop();
  bringBack(state.cards.get(card.id) ?? card);
  save(card, previous);
  toast(
    previous
      ? `Put ${card.document} back to “${previous}”`
      : `Took back the label of ${card.document}`,
  );
}

async function save(card, aspect) {
  const { topic } = state.place;
  const before = state.cards.get(card.id) ?? card;
  state.cards.set(card.id, { ...card, aspect, by: aspect && "person", nearest: null });
  state.view.fresh = false;
  unsaved++;
  const saved = inTurn(() => post("label", { topic, passage: card.id, aspect }));
  refresh();
  changed();
  try {
    await saved;
  } catch (error) {
    const isOpen = topic === state.place.topic;
    state.undo = state.undo.filter((step) => step.card !== card);
    if (isOpen) bringBack(before);
    const message = `The label of ${card.document} was not saved. ${error.message}`;
    toast(null);
    fail(message, isOpen && (() => label(before, aspect)));
  } finally {
    unsaved--;
  }
}

function bringBack(card) {
  state.cards.set(card.id, card);
  if (!inQueue()) return select(card.id);
  state.queue = [card.id, ...state.queue.filter((id) => id !== card.id)];
  state.loading = false;
}
