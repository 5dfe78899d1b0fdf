// Labels on their way to the server. One is saved only once the server has said so.
//
// A passage has at most one entry: the aspects that it should get, and the labels that it is
// `expected` to have now. The server refuses it if the passage has any other. One request is under
// way at a time and never given up on, so no older label can arrive after a newer one.

import { post } from "./api.js";
import { changed, outboxKey, state } from "./state.js";

const SLOW_MILLISECONDS = 2000;

let sending = null;

export const isSame = (one, other) =>
  one.length === other.length && one.every((aspect) => other.includes(aspect));

/** `names` says `aspects` in words, for when their topic is no longer open. */
export function enqueue(card, aspects, names, expected) {
  const key = outboxKey(state.topic, card.id);
  const entry = state.outbox.get(key) ?? {
    topic: state.topic,
    coder: state.coder,
    card,
    expected: [expected],
    tried: [],
  };
  // An undo may reach past a label from another tab, while the undo before it is still waiting.
  if (entry.aspects && !isSame(entry.aspects, expected)) tell(card, "It was changed elsewhere.");
  else state.outbox.set(key, Object.assign(entry, { aspects, names }));
  retry();
}

export function retry() {
  for (const entry of state.outbox.values()) entry.failed = null;
  sending ??= sendAll().finally(() => {
    sending = null;
    document.dispatchEvent(new Event("sent"));
  });
  changed();
}

/** Forget the labels that could not be saved. */
export function discard() {
  for (const entry of state.outbox.values()) if (entry.failed) drop(entry);
  document.dispatchEvent(new Event("sent"));
  changed();
}

/** Resolves once each label is saved, refused or known to have failed. */
export const sent = () => sending;

/** For what must not go ahead without every label. */
export async function allSaved() {
  await sending;
  if (state.outbox.size) throw new Error("Some labels are not saved. Retry or discard them first.");
}

async function sendAll() {
  let entry;
  while ((entry = [...state.outbox.values()].find(({ failed }) => !failed))) {
    const slow = setTimeout(markSlow, SLOW_MILLISECONDS, entry);
    await send(entry);
    clearTimeout(slow);
    entry.slow = false;
    changed();
  }
}

async function send(entry) {
  const { topic, coder, card, aspects } = entry;
  // A label that got no answer may have been stored all the same.
  const expected = [...entry.expected, ...entry.tried];
  try {
    const body = { topic, passage: card.id, aspects, expected, coder };
    confirm(entry, aspects, await post(card.coded ? "settle" : "label", body));
  } catch (error) {
    if (error.isOutdated) {
      drop(entry);
      return tell(card, error.message);
    }
    if (!entry.tried.some((label) => isSame(label, aspects))) entry.tried.push(aspects);
    entry.failed = error.message;
  }
}

function confirm(entry, asked, aspects) {
  const card = entry.topic === state.topic && state.cards.get(entry.card.id);
  const by = aspects.length ? "person" : null;
  if (card) state.cards.set(card.id, { ...card, aspects, own: aspects, by, due: false });
  Object.assign(entry, { expected: [aspects], tried: [] });
  if (isSame(entry.aspects, asked)) state.outbox.delete(outboxKey(entry.topic, entry.card.id));
  document.dispatchEvent(new Event("saved"));
}

function tell(card, reason) {
  state.refused.push(`Your change to ${card.document} was not made. ${reason}`);
}

function drop({ topic, card }) {
  state.outbox.delete(outboxKey(topic, card.id));
  state.undo = state.undo.filter((step) => step.topic !== topic || step.card.id !== card.id);
}

function markSlow(entry) {
  entry.slow = true;
  changed();
}
