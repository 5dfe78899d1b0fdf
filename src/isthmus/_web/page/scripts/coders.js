// Who is coding, how well the coders agree, and settling where they do not.

import { addLabels } from "./adding.js";
import { field, openForm, option } from "./dialog.js";
import { button, h, table } from "./dom.js";
import { save } from "./exporting.js";
import { canUndo, undo } from "./labelling.js";
import { allSaved } from "./outbox.js";
import { go, here, onward } from "./place.js";
import { oneAtATime, step } from "./queue.js";
import { NONE, currentCard, state } from "./state.js";
import { coderName, counted, decimal, number, percent } from "./wording.js";

// Krippendorff's own thresholds.
const VERDICTS = [
  [0.8, "That is usually taken as reliable."],
  [0.667, "That supports only tentative conclusions; 0.80 is usually asked for."],
  [
    -Infinity,
    "That is too low to rely on. Sharpen the descriptions of the aspects that score lowest.",
  ],
];

export function chooseCoder() {
  const names = state.workspace.coders.filter(Boolean).map((value) => h("option", { value }));
  openForm({
    title: "Who is coding?",
    fields: [
      field(
        "Your name",
        { name: "coder", value: state.coder, list: "coders", placeholder: "Needed only in a team" },
        "It is kept with each label. One coder's labels never overwrite another's.",
      ),
      h("datalist", { id: "coders" }, names),
      option(
        "Code blind",
        { name: "blind", checked: state.blind },
        "Hides the suggestions and the others' labels, so that your agreement means something. “Label next” starts with what the others have labelled.",
      ),
    ],
    action: "Save",
    async submit({ coder, blind }) {
      await allSaved();
      Object.assign(state, {
        coder: coder.trim(),
        blind: Boolean(blind),
        undo: [],
        skipped: [],
        toast: null,
      });
      // This tab keeps its own coder, and a new one starts with the latest.
      const kept = JSON.stringify({ coder: state.coder, blind: state.blind });
      for (const storage of [sessionStorage, localStorage]) storage.setItem("coding", kept);
      go(state.place);
    },
  });
}

export function coders() {
  const { results } = state;
  if (!results) return h("div.empty.slow", null, h("progress"));
  if (results.problem) return h("div.page", null, h("p.panel.problem", null, results.problem));
  const byCoder = () =>
    save("export", { suffix: "xlsx", labels_only: true, by_coder: true }, "by coder");
  return h(
    "div.page",
    null,
    results.items ? agreement(results) : invitation(),
    h(
      "div.buttons",
      null,
      button("Bring a coder's sheet", null, addLabels),
      state.view.labelled > 0 && button("Download each coder's labels", null, byCoder),
    ),
  );
}

function invitation() {
  const text =
    "Agreement is measured once two people have labelled the same passages. Each says who they " +
    "are, ticks “Code blind”, and goes to “Label next”.";
  return h(
    "section.panel",
    null,
    h("h2", null, "Do your coders agree?"),
    h("p", null, text),
    h("div.buttons", null, button("Say who is coding", null, chooseCoder, ".primary")),
  );
}

function agreement({ alpha, items, labels, pairs }) {
  const { disagreements } = state.view;
  const basis = `On ${counted(items, "passage")} that several coders labelled`;
  const account = alpha
    ? `${basis}, with a 95% interval of ${decimal(alpha.low)} to ${decimal(alpha.high)}. ` +
      VERDICTS.find(([least]) => alpha.value >= least)[1]
    : `${basis}. It is not defined until they have used two aspects.`;
  const pair = ([first, second, items, agreed, kappa]) => [
    h("b", null, `${coderName(first)} and ${coderName(second)}`),
    number(items),
    percent(agreed / items),
    decimal(kappa),
  ];
  const aspect = ([label, items, alpha]) => [
    h("b", null, label ?? NONE),
    number(items),
    decimal(alpha?.value),
  ];
  const settle = () => go(here({ show: "settle" }));
  return [
    h(
      "section.panel",
      null,
      h(
        "header",
        null,
        h("p.headline", null, h("b", null, decimal(alpha?.value)), "Krippendorff's alpha"),
        disagreements > 0 &&
          button(`Settle ${counted(disagreements, "disagreement")}`, null, settle, ".primary"),
      ),
      h("p.soft", null, account),
      h(
        "p.soft",
        null,
        "Until a passage is settled its majority counts, and a tie is no label. Settling leaves alpha as it is.",
      ),
    ),
    table(["Coders", "Passages", "Agreed", "Kappa"], pairs.map(pair), 1),
    table(["Aspect", "Passages", "Alpha"], labels.map(aspect), 1),
  ];
}

export function settling() {
  const left = `${counted(state.view.disagreements, "disagreement")} left`;
  if (currentCard())
    return oneAtATime(
      h("p.soft", null, h("b", null, left), " · Choose the label that should stand"),
    );
  return h(
    "div.empty",
    null,
    h("h2", null, "Every disagreement is settled"),
    onward("Back to the agreement", "coders"),
    canUndo() && step("Undo", "u", undo),
  );
}
