// Let a language model code, after a page that says what will be sent, and where.

import { post } from "./api.js";
import { ask } from "./changes.js";
import { openForm } from "./dialog.js";
import { button, h, table } from "./dom.js";
import { fail } from "./notices.js";
import { go, here } from "./place.js";
import { ownAspects, state } from "./state.js";
import { counted, languageName, number } from "./wording.js";
import { awaitingModel, withProgress } from "./working.js";

const COMMAND = "isthmus aspects serve WORKSPACE --llm MODEL --llm-url URL";

export function teacherSection() {
  const { teacher } = state.view;
  const open = () => go(here({ show: "teacher" }));
  const remove = () => ask("remove-teacher", { topic: state.topic }, "Remove");
  const text = teacher
    ? `It has coded ${counted(teacher, "passage")}. Your own labels always outrank it.`
    : "Optional. It codes the passages that are most in doubt, and the model learns from that.";
  return h(
    "section",
    null,
    h(
      "header",
      null,
      h("h2", null, "A language model"),
      teacher > 0 && button("Remove its labels", null, remove),
      button("Let it code…", null, open),
    ),
    h("p.soft", null, text),
  );
}

export function teacher() {
  const { results, view, workspace } = state;
  const panel = (...parts) => h("div.page", null, h("section.panel", null, parts));
  if (!workspace.llm)
    return panel(
      h("h2", null, "No language model is set up"),
      h("p", null, "Isthmus sends nothing anywhere unless you name a server when you start it:"),
      h("code", null, COMMAND),
      h(
        "p.soft",
        null,
        "Any server of chat completions will do, on this machine or elsewhere. Put its key in ISTHMUS_LLM_KEY.",
      ),
    );
  if (!ownAspects().length) return panel("It codes by your codebook, so add some aspects first.");
  if (!view.settled || !results) return awaitingModel();
  if (results.problem) return panel(h("p.problem", null, results.problem));
  return h("div.page", null, plan(results), shown(results));
}

function plan({ model, address, is_local, requests, tokens, ids }) {
  const onchange = ({ target }) => go({ ...state.place, count: target.value });
  const amount = { type: "number", min: 1, max: state.view.size, value: ids.length, onchange };
  const fact = (name, ...value) => h("div", null, h("dt", null, name), h("dd", null, value));
  async function send() {
    const work = () => post("teacher/ask", { topic: state.topic, passages: ids });
    try {
      const { notes } = await withProgress(`Asking ${model}`, work, { stoppable: true });
      go(here({ show: "suggested" }));
      openForm({ title: `${model} has answered`, fields: notes.map((text) => h("p", null, text)) });
    } catch ({ message }) {
      go(state.place);
      fail(message);
    }
  }
  return h(
    "section.panel",
    null,
    h("h2", null, "What will be sent, and where"),
    h(
      "dl.facts",
      null,
      fact(
        "To",
        h("b", null, address),
        is_local ? ", on this machine" : ". The texts leave this machine.",
      ),
      fact("Model", model),
      fact(
        "Sent",
        "The text of ",
        h("input", { ...amount, "aria-label": "Passages to send" }),
        "passages, those most in doubt, each with the instructions below",
      ),
      fact("Not sent", "Ids, file names and your other columns"),
      fact(
        "Cost",
        `${counted(requests, "request")}, about ${number(tokens)} tokens. Answers are kept, so nothing is asked twice.`,
      ),
    ),
    h(
      "div.buttons",
      null,
      ids.length > 0 && button(`Send ${counted(ids.length, "passage")}`, null, send, ".primary"),
      button("Cancel", null, () => go(here({ show: "codebook" }))),
    ),
  );
}

function shown({ instructions, first }) {
  const row = ({ lang, text }) => [languageName(lang), h("span", { lang, dir: "auto" }, text)];
  return [
    h("section", null, h("h2", null, "The instructions"), h("pre.panel", null, instructions)),
    h(
      "section",
      null,
      h("h2", null, "The first passages"),
      table(["Language", "Text"], first.map(row)),
    ),
  ];
}
