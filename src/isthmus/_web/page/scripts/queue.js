// One passage at a time: "Label next", and the random sample of "Check".

import { card } from "./card.js";
import { once, skip } from "./cursor.js";
import { button, h, keyCap } from "./dom.js";
import { acceptCurrent, canUndo, finishCurrent, undo } from "./labelling.js";
import { refresh } from "./loading.js";
import { currentCard, hasTags, isSuggested, ownLabel, state } from "./state.js";
import { counted, languageName } from "./wording.js";
import { progress } from "./working.js";

export function labelNext() {
  const passage = currentCard();
  if (!passage) return finished();
  const why = state.blind
    ? " · You are coding blind"
    : " · Labelling this one should teach the model most";
  return oneAtATime(h("p.soft", null, h("b", null, languageName(passage.lang)), why), [
    step("Skip", "s", skip),
    !state.blind &&
      step("Accept suggestion", "a", acceptCurrent, ".primary", !isSuggested(passage)),
  ]);
}

export function oneAtATime(caption, buttons = [], below = []) {
  const passage = currentCard();
  const isTagged = hasTags() && ownLabel(passage).length > 0;
  const next = step("Next", "Enter", finishCurrent, ".primary", !isTagged);
  return h(
    "div.queue",
    null,
    h("header", null, caption, button("Undo", "u", undo), buttons, hasTags() && next),
    card(passage.id),
    below,
  );
}

export function step(text, key, action, classes = "", disabled = false) {
  return h(`button${classes}`, { disabled, ...once(action) }, text, key && keyCap(key));
}

function finished() {
  const { size, read, problem, sample } = state.view;
  const skipped = state.skipped.length;
  const again = () => {
    state.skipped = [];
    refresh(0);
  };
  if (!size) return h("p.empty", null, "No passage matches. Change the query under “Edit topic”.");
  if (!read) return h("div.empty", null, problem ?? progress(state.view.step));
  const rest = sample.due ? "The rest are under “Check”." : "Export the topic, or widen its query.";
  return h(
    "div.empty",
    null,
    h("h2", null, "Nothing is left to label"),
    h("p", null, skipped ? `You skipped ${counted(skipped, "passage")}.` : rest),
    canUndo() && step("Undo", "u", undo),
    skipped > 0 && step("Show them again", null, again),
  );
}
