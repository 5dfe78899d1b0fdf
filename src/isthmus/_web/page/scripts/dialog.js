// Modal dialogs. The browser keeps focus inside one, and Escape closes it.

import { button, h } from "./dom.js";

export function openDialog(title, content, classes = "") {
  const close = { "aria-label": "Close", onclick: () => dialog.close() };
  const dialog = h(
    `dialog${classes}`,
    { "aria-label": title },
    h("header", null, h("h2", null, title), h("button.quiet", close, "✕")),
    content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog:not(.working)")) dialog.close();
}

/** `submit` gets the fields' values. The form stays open if it gives false, or throws. */
export function openForm({ title, fields, action, submit, extra, danger, classes }) {
  const problem = h("p.problem", { role: "alert" });
  const confirm = h(danger ? "button.danger" : "button.primary", { type: "submit" }, action);
  const cancel = button(action ? "Cancel" : "Close", null, () => dialog.close());
  const onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    problem.textContent = "";
    form.ariaBusy = "true";
    try {
      if ((await submit(Object.fromEntries(new FormData(event.target)))) !== false) dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    confirm.disabled = false;
    form.ariaBusy = null;
  };
  const form = h(
    "form",
    { onsubmit },
    fields,
    problem,
    h("footer", null, extra, h("span"), cancel, action && confirm),
  );
  const dialog = openDialog(title, form, classes);
  const first = form.querySelector("input, select") ?? (danger || !action ? cancel : confirm);
  first.focus();
  first.select?.();
}

export function field(caption, attributes, hint) {
  const input = h("input", { autocomplete: "off", ...attributes });
  return h("label.field", null, h("span", null, caption), input, hint && h("small", null, hint));
}

export function choice(caption, name, options) {
  const list = options.map(([value, text]) => h("option", { value }, text));
  return h("label.field", null, h("span", null, caption), h("select", { name }, list));
}

export function option(caption, attributes, hint) {
  const input = h("input", { type: "checkbox", ...attributes });
  return h("label.check", null, input, h("span", null, caption, hint && h("small", null, hint)));
}
