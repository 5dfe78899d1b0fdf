// The address holds the search or the topic, so that reload and the Back button work.

import { h } from "./dom.js";
import { state } from "./state.js";

export function readPlace() {
  const { token, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (token) {
    // Every tab of this port can read this, while a cookie would go to any port of the host.
    localStorage.setItem("token", token);
    history.replaceState(null, "", link(place));
  }
  return place;
}

export const link = (place) =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

/** A place in the open topic and variable. */
export const here = (more) => ({
  topic: state.place.topic,
  variable: state.place.variable,
  ...more,
});

export const onward = (text, show) => h("a.onward", { href: link(here({ show })) }, text);

/** Going to the place that is open loads it anew. */
export function go(place) {
  if (link(place) !== (location.hash || "#")) history.pushState(null, "", link(place));
  dispatchEvent(new Event("hashchange"));
}
