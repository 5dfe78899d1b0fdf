// Every import and removal is shown before it is made, and can be undone after.

import { post } from "./api.js";
import { closeDialogs, openForm } from "./dialog.js";
import { button, h } from "./dom.js";
import { fail, toast } from "./notices.js";
import { allSaved } from "./outbox.js";
import { go } from "./place.js";
import { state } from "./state.js";
import { withProgress } from "./working.js";

const SIGNS = { add: "+", change: "~", remove: "−", keep: "=" };
const MOVED_ON = "The workspace has changed meanwhile. This is what would happen now.";

export async function propose(kind, body) {
  await allSaved();
  return withProgress("Working out what would change", () => post(`propose/${kind}`, body));
}

/** For a button that needs no form first. */
export const ask = (kind, body, action) =>
  propose(kind, body)
    .then((proposal) => review(proposal, action))
    .catch(({ message }) => fail(message));

/**
 * Show a proposal, and make it if the user agrees. A form below it stays open until then.
 * `problems` are shown too, and `other` is a button that offers something else.
 */
export function review(proposal, action, { problems = [], other } = {}) {
  const account = h("div.account");
  const draw = () => account.replaceChildren(...describe(proposal, problems));
  async function submit() {
    const { id, token } = proposal;
    const instead = await withProgress(proposal.description, () => post("apply", { id, token }));
    if (instead) {
      proposal = instead;
      draw();
      throw new Error(MOVED_ON);
    }
    closeDialogs();
    go(state.place);
    toast("Done. “Last change”, below the topics, can undo it.");
  }
  draw();
  const danger = proposal.effects.some(({ verb }) => verb === "remove");
  const isIdle = proposal.effects.every(({ verb }) => verb === "keep");
  const title = `${proposal.description}?`;
  openForm({ title, fields: account, action: !isIdle && action, danger, submit, extra: other });
}

function describe({ effects, notes }, problems) {
  const item = ({ verb, sentence }) =>
    h("li", { "data-verb": verb }, h("b", { "aria-hidden": "true" }, SIGNS[verb]), sentence);
  const isIdle = effects.every(({ verb }) => verb === "keep");
  return [
    h("ul.effects", null, effects.map(item)),
    ...problems.map((text) => h("p.problem", null, text)),
    ...notes.map((text) => h("p.note", null, text)),
    h(
      "p.soft",
      null,
      isIdle ? "Nothing would change." : "Nothing has changed yet. You can undo this.",
    ),
  ];
}

export function lastChange() {
  const { last } = state.workspace;
  if (!last) return null;
  const undo = () =>
    allSaved()
      .then(() => withProgress("Undoing", () => post("undo", { number: last.number })))
      .then(() => {
        go(state.place);
        toast(`Undone: ${last.description}`);
      })
      .catch(({ message }) => fail(message));
  return h(
    "section.last",
    null,
    h("h2", null, "Last change"),
    h("p", null, last.description),
    h(
      "div.buttons",
      null,
      button("Undo this", null, undo),
      button("Erase history…", null, forget, ".quiet"),
    ),
  );
}

function forget() {
  const text =
    "The workspace keeps what you removed, so that you can undo. Erase that before you pass the " +
    "file on. No change made so far can be undone afterwards.";
  openForm({
    title: "Erase the history?",
    fields: h("p", null, text),
    action: "Erase",
    danger: true,
    submit: () => post("forget").then(() => go(state.place)),
  });
}
