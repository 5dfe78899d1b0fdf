// Move among the passages.

import { refresh } from "./loading.js";
import { PAGE, changed, inQueue, pageStart, state } from "./state.js";

const ARRIVAL_MILLISECONDS = 400; // in which a click was meant for the passage before
let arrival;

export function moveTo(position, at, { scroll = true } = {}) {
  const column = state.columns[position];
  if (!column?.ids.length) return;
  const page = pageStart(column);
  state.column = position;
  column.at = Math.max(0, Math.min(at, column.ids.length - 1));
  column.ended = false;
  changed();
  if (page !== pageStart(column)) refresh(0);
  if (scroll) revealCurrent();
}

export function moveBy(steps) {
  const column = state.columns[state.column];
  if (inQueue()) return steps > 0 && skip();
  if (column && !(column.ended && steps > 0))
    moveTo(state.column, column.at + (column.ended ? 0 : steps));
}

/** After the last passage the cursor leaves the list, so that the next key labels nothing. */
export function moveOn() {
  const column = state.columns[state.column];
  if (column.at + 1 < column.ids.length) return moveBy(1);
  column.ended = true;
  changed();
  revealCurrent();
}

export function moveAcross(steps) {
  moveTo(state.column + steps, state.columns[state.column + steps]?.at);
}

export function turnPage(steps, position = state.column) {
  const column = state.columns[position];
  if (column) moveTo(position, pageStart(column) + steps * PAGE);
}

/** Put the cursor on a passage, if the list has it. */
export function select(id, options) {
  const position = state.columns.findIndex(({ ids }) => ids.includes(id));
  moveTo(position, state.columns[position]?.ids.indexOf(id), options);
}

/** A random sample with passages left out would not be random. */
export function skip() {
  if (state.place.show !== "next" || !state.queue.length) return;
  state.skipped.push(state.queue[0]);
  advance();
}

export function advance() {
  state.queue.shift();
  state.loading = !state.queue.length;
  state.arriving = true;
  clearTimeout(arrival);
  arrival = setTimeout(arrive, ARRIVAL_MILLISECONDS);
  changed();
  refresh();
}

export function bringBack(card, show) {
  if (!inQueue()) return select(card.id);
  if (show !== state.place.show) return;
  if (!state.cards.has(card.id)) state.cards.set(card.id, card);
  state.queue = [card.id, ...state.queue.filter((id) => id !== card.id)];
  state.loading = false;
}

/** The attributes of a button that labels or moves on, and so must act once on a double click. */
export const once = (action) => ({
  "aria-disabled": state.arriving && "true",
  onclick: (event) => void (event.detail < 2 && !state.arriving && action()),
});

function arrive() {
  state.arriving = false;
  changed();
}

function revealCurrent() {
  const card = document.querySelector(".cards [aria-current]");
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
