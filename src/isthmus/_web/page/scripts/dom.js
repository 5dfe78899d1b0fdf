// Build elements, and bring the page up to date. A string only ever becomes a text node.

const SVG = new Set(["svg", "rect"]);
const HANDLERS = ["onclick", "onsubmit", "onchange"];

/** `h("p.note", {title}, "text", child)`. A child or attribute that is null or false is left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isGiven(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isGiven)) element.append(child);
  return element;
}

export function button(text, key, onclick, classes = "") {
  const attributes = { type: "button", onclick, "aria-keyshortcuts": key };
  return h(`button${classes}`, attributes, text, key && keyCap(key));
}

export const keyCap = (key) => h("kbd", { "aria-hidden": "true" }, key);

/** Change only what differs, so that focus, scrolling and half-typed text survive a redraw. */
export function patch(parent, children) {
  const wanted = children.flat(Infinity).filter(isGiven);
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((fresh, position) => {
    const old = parent.childNodes[position];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) old.replaceWith(fresh);
    else if (old.nodeType !== Node.TEXT_NODE) update(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  });
}

function update(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, [...fresh.childNodes]);
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;
