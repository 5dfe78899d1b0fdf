// Label a random sample without seeing the suggestions, and learn how often they are right.

import { addLabels } from "./adding.js";
import { post } from "./api.js";
import { button, h, table } from "./dom.js";
import { save } from "./exporting.js";
import { canUndo, cannotTell, undo } from "./labelling.js";
import { fail } from "./notices.js";
import { sent } from "./outbox.js";
import { go, onward } from "./place.js";
import { oneAtATime, step } from "./queue.js";
import { NONE, currentCard, ownLabel, state } from "./state.js";
import { counted, number, percent, range } from "./wording.js";
import { awaitingModel } from "./working.js";

const USUAL = 100; // passages, which give the accuracy to within ten points
const MEASURES = {
  Accuracy: "of the suggestions were right",
  "Macro-F1": "macro-F1: the balance of precision and recall below, averaged over the tags",
  "Average precision": "average precision: how well the passages that fit are ranked first",
};

export function check() {
  const { sample, learned, settled } = state.view;
  if (currentCard()) return checking(sample);
  if (!sample.drawn) return h("div.page", null, invitation());
  if (sample.due) return h("p.empty", null, "The accuracy comes once every label is saved.");
  if (!settled) return awaitingModel();
  const nothing = "The sample is checked, but there are no suggestions to measure yet.";
  return h(
    "div.page",
    null,
    later(sample),
    learned ? accuracy() : h("p.panel", null, nothing),
    more(),
    blindSheet("A second reader can check the same sample."),
  );
}

function checking({ drawn, due, unasked }) {
  const done = drawn - due;
  const caption = h(
    "p.soft",
    null,
    h("b", null, `${number(done)} of ${number(drawn)} checked`),
    h("progress", { value: done, max: drawn }),
  );
  const isAskedAgain = unasked.length > 0 && ownLabel(currentCard()).length > 0;
  const again =
    "The codebook has changed since this passage was checked. Confirm its label, or change it.";
  const buttons = [
    step("Cannot tell", "c", cannotTell),
    !isAskedAgain && step("Stop here", null, stop),
  ];
  return oneAtATime(caption, buttons, [
    isAskedAgain && h("p.note", null, again),
    blindSheet("Does someone else read this language?"),
  ]);
}

function blindSheet(why) {
  const out = () => save("sample/sheet", { suffix: "xlsx" }, "blind sheet");
  return h(
    "section.reader",
    null,
    h("p.soft", null, `${why} The blind sheet has the texts, and no suggestions.`),
    h(
      "div.buttons",
      null,
      button("Download the blind sheet", null, out),
      button("Bring it back", null, addLabels),
    ),
  );
}

function invitation() {
  return h(
    "section.panel",
    null,
    h("h2", null, "How often are the suggestions right?"),
    h(
      "p",
      null,
      "Label a random sample without seeing them, or hand it to someone who reads the language. " +
        "The model never learns from these labels, so they measure it fairly, and give the shares their error bars.",
    ),
    h(
      "p.soft",
      null,
      "Do this last. A hundred passages give the accuracy to within about ten points.",
    ),
    draw("Draw a sample"),
  );
}

/** An offer to check the documents that came after the sample was drawn. */
export function later({ later, catch_up, drawn }) {
  if (!drawn || !later) return null;
  const text = `${counted(later, "passage")} came after the sample was drawn, so it says nothing of them.`;
  const offer = button(`Check ${number(catch_up)} of them`, null, () => resize(drawn + catch_up));
  return h("p.note", null, h("span", null, text), offer);
}

const more = () => h("section", null, h("h2", null, "Narrow the range"), draw("Check more"));

function draw(action) {
  const { drawn, left } = state.view.sample;
  if (!left) return h("p.soft", null, "Every passage has a label.");
  const onsubmit = (event) => {
    event.preventDefault();
    resize(drawn + Number(event.target.elements.size.value));
  };
  const amount = { name: "size", type: "number", min: 1, max: left, value: Math.min(USUAL, left) };
  return h(
    "form.buttons",
    { onsubmit },
    h("label", null, h("input", { ...amount, required: true }), " passages"),
    h(drawn ? "button" : "button.primary", null, action),
  );
}

const stop = () => resize(null);

/** A `size` of null ends the sample where it has been checked to. */
async function resize(size) {
  try {
    await sent();
    await post("sample", { topic: state.topic, size });
    const { topic, variable } = state.place;
    go({ topic, variable, show: "check" });
  } catch (error) {
    fail(error.message);
  }
}

function accuracy() {
  const { results, view } = state;
  if (!results) return h("p.panel", null, "Measuring…");
  if (results.problem) return h("p.panel.problem", null, results.problem);
  const [measure, { value, low, high }] = results.headlines[0];
  const row = ({ label, support, precision, recall }) => [
    h("b", null, label ?? NONE),
    number(support),
    ...[precision, recall].map((rate) => (support && rate ? percent(rate.value) : "–")),
  ];
  const { unsure } = view.sample;
  return [
    h(
      "section.panel",
      null,
      h(
        "header",
        null,
        h("p.headline", null, h("b", null, percent(value)), MEASURES[measure] ?? measure),
        canUndo() && step("Undo", "u", undo),
      ),
      h(
        "p.soft",
        null,
        `In a random sample of ${counted(results.checked, "passage")}, with a 95% interval of ${range(low, high)}. `,
        unsure > 0 && `The checker could not tell for ${number(unsure)} more. `,
        "The ",
        onward("Shares", "shares"),
        " are now corrected for these mistakes.",
      ),
    ),
    results.notes.map((text) => h("p.note", null, text)),
    table(
      ["Aspect", "In the sample", "Right when suggested (precision)", "Found (recall)"],
      results.aspects.map(row),
      1,
    ),
  ];
}
