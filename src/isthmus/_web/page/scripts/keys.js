// Every key, what it does, and the dialog that lists them.

import { addDocuments } from "./adding.js";
import { moveAcross, moveBy, skip, turnPage } from "./cursor.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { exportTopic } from "./exporting.js";
import {
  acceptCurrent,
  cannotTell,
  chooseForCurrent,
  clearCurrent,
  finishCurrent,
  undo,
} from "./labelling.js";
import { dismiss } from "./notices.js";
import { go, here } from "./place.js";
import { openDocument } from "./reading.js";
import { aspects, currentId, hasTags, inQueue, state } from "./state.js";
import { toggleGlosses } from "./text.js";
import { editTopic, newTopic } from "./topic-forms.js";

const NAMED = { Enter: "Enter", ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→" };

const inTopic = (action) => () => state.view && action();
const focus = (id) => () => document.getElementById(id)?.focus();
const toggleQueue = () => go(here({ show: state.place.show !== "next" && "next" }));

const MOVES = [
  ["j ↓", "Next passage", () => moveBy(1)],
  ["k ↑", "Previous passage", () => moveBy(-1)],
  ["h ←", "Language to the left", () => moveAcross(-1)],
  ["l →", "Language to the right", () => moveAcross(1)],
  ["]", "Next page", () => turnPage(1)],
  ["[", "Previous page", () => turnPage(-1)],
];
const COMMANDS = [
  ["a", "Accept the suggestion", acceptCurrent],
  ["Enter", "With tags, go on to the next passage", finishCurrent],
  ["x", "Clear the label", clearCurrent],
  ["c", "In Check, cannot tell", cannotTell],
  ["u", "Undo", inTopic(undo)],
  ["n", "Label next, and back", inTopic(toggleQueue)],
  [
    "s",
    "Save the search; in Label next, skip",
    () => (inQueue() ? skip() : state.place.query && newTopic()),
  ],
  ["o", "Open the passage in its document", () => currentId() && openDocument(currentId())],
  ["g", "Show or hide glosses", toggleGlosses],
  ["/", "Search", focus("search")],
  ["+", "Add aspects; Escape ends that", focus("new-aspect")],
  ["t", "Edit the topic", inTopic(editTopic)],
  ["e", "Export", inTopic(exportTopic)],
  ["i", "Add documents", () => addDocuments()],
  ["?", "These keys", showKeys],
];

export function onKey(event) {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("input, select, textarea");
  if (event.key === "Escape") return isTyping ? event.target.blur() : dismiss();
  const action = !isTyping && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor(event) {
  const key = NAMED[event.key] ?? event.key.toLowerCase();
  if (key === "Enter" && (!hasTags() || event.target.matches("a, button"))) return null;
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isModified && !event.getModifierState("AltGraph")) return key === "z" && inTopic(undo);
  // A key that is held down may move, but must not label passages that nobody has read.
  const bindings = event.repeat ? MOVES : [...MOVES, ...COMMANDS];
  const aspect = !event.repeat && aspects().find((each) => each.key === key);
  if (aspect) return () => chooseForCurrent(aspect);
  return bindings.find(([keys]) => keys.split(" ").includes(key))?.[2];
}

export function showKeys() {
  const rows = [["1–9", "Label with that aspect"], ["0", "None of these"], ...COMMANDS, ...MOVES];
  const row = ([keys, text]) =>
    h(
      "div",
      null,
      h(
        "dt",
        null,
        keys.split(" ").map((key) => h("kbd", null, key)),
      ),
      h("dd", null, text),
    );
  openDialog("Keys", h("dl", null, rows.map(row)), ".keys");
}
