// Errors, which stay until they are dealt with, and confirmations, which fade.

import { button, h } from "./dom.js";
import { changed, state } from "./state.js";

const TOAST_MILLISECONDS = 4000;
let fading;

export function fail(message, retry) {
  state.error = { message, retry };
  changed();
}

export function dismiss() {
  state.error = null;
  changed();
}

export function toast(message) {
  state.toast = message;
  clearTimeout(fading);
  if (message) fading = setTimeout(toast, TOAST_MILLISECONDS, null);
  changed();
}

export function notices() {
  const { message, retry } = state.error ?? {};
  const again = () => {
    dismiss();
    retry();
  };
  return [
    h("div", { role: "status" }, state.toast && h("p.toast", null, state.toast)),
    message &&
      h(
        "div.error",
        { role: "alert" },
        h("p", null, message),
        retry && button("Retry", null, again),
        button("Dismiss", "Esc", dismiss),
      ),
  ];
}
