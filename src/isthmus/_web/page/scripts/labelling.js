// Give, accept, clear and undo labels. A label is a list of aspects' ids, empty for no label.

import { advance, bringBack, moveOn } from "./cursor.js";
import { toast } from "./notices.js";
import { enqueue, isSame } from "./outbox.js";
import {
  NONE,
  UNSURE,
  aspectOf,
  currentCard,
  hasTags,
  inQueue,
  isSuggested,
  namesOf,
  ownLabel,
  state,
} from "./state.js";

export function label(card, after) {
  const before = ownLabel(card);
  // A check that is asked for again has to be confirmed, even with the same label.
  if (isSame(before, after) && !(card.due && after.length)) return;
  state.undo.push({ topic: state.topic, show: state.place.show, card, before, after });
  save(card, after, before);
}

/** What a click on an aspect does: it switches the aspect on or off. */
export function choose(card, { id, name }) {
  const own = ownLabel(card);
  const isTag = (other) => ![NONE, UNSURE.name].includes(aspectOf(other)?.name);
  const others = hasTags() && name !== NONE ? own.filter(isTag) : [];
  const isOff = own.includes(id) && (hasTags() || !inQueue());
  label(card, isOff ? own.filter((other) => other !== id) : [...others, id]);
  if (inQueue() && !isOff && isComplete(name)) finish();
}

export function accept(card) {
  if (!isSuggested(card)) return;
  label(card, card.aspects);
  if (inQueue()) finish();
}

export function chooseForCurrent(aspect) {
  withCurrent((card) => {
    if (inQueue() || !isComplete(aspect.name)) return choose(card, aspect);
    label(card, [aspect.id]);
    moveOn();
  });
}

export function acceptCurrent() {
  withCurrent((card) => {
    accept(card);
    if (!inQueue() && isSuggested(card)) moveOn();
  });
}

export function cannotTell() {
  if (state.place.show !== "check") return;
  withCurrent((card) => {
    label(card, [UNSURE.id]);
    finish();
  });
}

export const clearCurrent = () => withCurrent((card) => label(card, []));

/** Move on from a passage whose tags are all given. */
export function finishCurrent() {
  withCurrent((card) => {
    if (!inQueue()) return moveOn();
    if (!ownLabel(card).length) return toast("Choose its aspects first, or “none of these”");
    label(card, ownLabel(card));
    finish();
  });
}

export const canUndo = () => state.undo.some(({ topic }) => topic === state.topic);

export function undo() {
  const position = state.undo.findLastIndex(({ topic }) => topic === state.topic);
  if (position < 0) return toast("Nothing to undo");
  const [{ show, card, before, after }] = state.undo.splice(position, 1);
  save(card, before, after);
  bringBack(card, show);
  toast(`Undoing the last change to ${card.document}`);
}

const isComplete = (name) => !hasTags() || name === NONE;

function withCurrent(action) {
  const card = state.view && currentCard();
  if (card) action(card);
  else if (state.columns[state.column]?.ended) toast("The list has ended, so nothing was changed");
}

function finish() {
  const card = currentCard();
  toast(`${card.document}: ${namesOf(card.aspects)}`);
  advance();
}

function save(card, aspects, expected) {
  state.view.fresh = false;
  enqueue(card, aspects, namesOf(aspects), expected);
}
