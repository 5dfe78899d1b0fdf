// Build elements, and bring the page up to date. A string only ever becomes a text node.

const HANDLERS = ["onclick", "onsubmit", "onchange"];

/** `h("p.note", {title}, "text", child)`. A child or attribute that is null or false is left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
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

/** Columns from `numeric` on are aligned to the right. */
export function table(headers, rows, numeric = headers.length) {
  const cells = (tag, row) =>
    h(
      "tr",
      null,
      row.map((cell, at) => h(at < numeric ? tag : `${tag}.number`, null, cell)),
    );
  const body = rows.map((row) => cells("td", row));
  return h(
    "div.sheet",
    null,
    h("table", null, h("thead", null, cells("th", headers)), h("tbody", null, body)),
  );
}

export const keyCap = (key) => h("kbd", { "aria-hidden": "true" }, key);

/** `patch` calls `content` for the element's children only when `key` has changed. */
export const lazy = (element, key, content) => Object.assign(element, { key, content });

/** Change only what differs, so that focus, scrolling and half-typed text survive a redraw. */
export function patch(parent, children) {
  const wanted = children.flat(Infinity).filter(isGiven);
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((fresh, position) => {
    const old = parent.childNodes[position];
    const isKept = old?.nodeName === fresh.nodeName && old.id === fresh.id;
    const node = isKept ? old : fresh.cloneNode();
    if (node.nodeType !== Node.TEXT_NODE) update(node, fresh);
    else if (node.data !== fresh.data) node.data = fresh.data;
    if (!old) parent.append(node);
    else if (!isKept) old.replaceWith(node);
  });
}

function update(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  // Once the user has touched a control, its attribute no longer sets its state.
  for (const name of ["checked", "selected"]) if (name in old) old[name] = fresh.hasAttribute(name);
  for (const name of HANDLERS) old[name] = fresh[name];
  if (!fresh.content) patch(old, [...fresh.childNodes]);
  else if (old.key !== fresh.key) old.replaceChildren(...fresh.content());
  old.key = fresh.key;
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;
