// Move among the passages.

import { refresh } from "./loading.js";
import { PAGE, changed, inQueue, pageStart, state } from "./state.js";

export function moveTo(position, at, { scroll = true } = {}) {
  const column = state.columns[position];
  if (!column?.ids.length) return;
  const page = pageStart(column);
  state.column = position;
  column.at = Math.max(0, Math.min(at, column.ids.length - 1));
  changed();
  if (page !== pageStart(column)) refresh(0);
  if (scroll) revealCurrent();
}

export function moveBy(steps) {
  if (inQueue()) return steps > 0 && skip();
  moveTo(state.column, state.columns[state.column]?.at + steps);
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

export function skip() {
  state.skipped.push(...state.queue.splice(0, 1));
  state.loading = !state.queue.length;
  changed();
  refresh(0);
}

function revealCurrent() {
  const card = document.querySelector(".card[aria-current]");
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
