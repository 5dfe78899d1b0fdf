// "Label next": one passage at a time.

import { card } from "./card.js";
import { skip } from "./cursor.js";
import { button, h } from "./dom.js";
import { acceptCurrent, undo } from "./labelling.js";
import { refresh } from "./loading.js";
import { currentCard, state } from "./state.js";
import { counted, languageName } from "./wording.js";

export function queue() {
  const passage = currentCard();
  if (!passage) return finished();
  const accept = button("Accept suggestion", "a", acceptCurrent, ".primary");
  accept.disabled = passage.by !== "model";
  const why = " · Labelling this one should teach the model most";
  return h(
    "div.queue",
    null,
    h(
      "header",
      null,
      h("p.soft", null, h("b", null, languageName(passage.lang)), why),
      button("Undo", "u", undo),
      button("Skip", "s", skip),
      accept,
    ),
    card(passage.id),
  );
}

function finished() {
  const skipped = state.skipped.length;
  const again = () => {
    state.skipped = [];
    refresh(0);
  };
  if (!state.view.size)
    return h("p.empty", null, "No passage matches. Change the query under “Edit topic”.");
  return h(
    "div.empty",
    null,
    h("h2", null, "Nothing is left to label"),
    h(
      "p",
      null,
      skipped
        ? `You skipped ${counted(skipped, "passage")}.`
        : "Export the topic, or widen its query.",
    ),
    state.undo.length > 0 && button("Undo", "u", undo),
    skipped > 0 && button("Show them again", null, again),
  );
}
