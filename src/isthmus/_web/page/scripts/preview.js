// Choose files, see their first rows, and say which columns hold what.

import { upload } from "./api.js";
import { field, option } from "./dialog.js";
import { button, h, patch } from "./dom.js";

const FORMATS = "Excel, CSV, JSON Lines, Word, PDF, text, web pages or crawls.";

/**
 * The form's `fields`, and the `files` that the user has chosen, each with its reading options.
 * `roles` are "text", and perhaps "label".
 */
export function previewer({ roles, multiple, dropped }) {
  const picker = h("input", { type: "file", multiple, required: true, onchange: pick });
  const [shown, more] = [h("div.preview", { "aria-live": "polite" }), h("div.options")];
  const chosen = {
    files: () => files,
    fields: [
      h(
        "label.field",
        null,
        h("span", null, multiple ? "Files" : "File"),
        picker,
        h("small", null, FORMATS),
      ),
      shown,
    ],
    more: h("details", { hidden: true }, h("summary", null, "More options"), more),
  };
  let [files, position, asked] = [[], 0, 0];

  function pick() {
    [files, position] = [[...picker.files].map((file) => ({ file, options: {} })), 0];
    load();
  }

  function set(name, value) {
    files[position].options[name] = value;
    load();
  }

  async function load() {
    const [file, mine] = [files[position]?.file, ++asked];
    const options = { ...files[position]?.options, labelled: roles.includes("label") };
    const failed = ({ message }) => ({ columns: [], rows: [], texts: [], problem: message });
    const preview = file && (await upload("preview", file, options).catch(failed));
    if (mine !== asked) return;
    patch(shown, file ? [whichFile(), sheet(preview), firstText(preview)] : []);
    patch(more, file ? settings(preview, file) : []);
    chosen.more.hidden = !file;
  }

  function whichFile() {
    const names = files.map(({ file }, at) =>
      h("option", { selected: at === position }, file.name),
    );
    const onchange = ({ target }) => {
      position = target.selectedIndex;
      load();
    };
    function copy() {
      for (const each of files) each.options = { ...files[position].options };
      load();
    }
    const isAlike = new Set(files.map(({ options }) => JSON.stringify(options))).size === 1;
    const which = h(
      "label.soft",
      null,
      "Each file keeps its own columns. Now showing ",
      h("select", { onchange }, names),
    );
    return (
      files.length > 1 &&
      h("div.buttons", null, which, !isAlike && button("Use these for all files", null, copy))
    );
  }

  function sheet(preview) {
    if (preview.columns.length < 2 && !preview.problem) return null;
    const tick = (role, name) => {
      const ticked = preview[role] ?? [];
      const others = ticked.filter((other) => other !== name);
      const inOrder = preview.columns.filter((other) => other === name || others.includes(other));
      const onchange = ({ target }) => set(role, target.checked ? inOrder : others);
      const caption = role === "text" ? "Text" : "Label";
      const attributes = { "aria-label": `${caption} in ${name}`, checked: ticked.includes(name) };
      return option(caption, { ...attributes, onchange });
    };
    const header = (name) =>
      h(
        "th",
        null,
        h("b", null, name),
        roles.map((role) => tick(role, name)),
      );
    const row = (cells) =>
      h(
        "tr",
        null,
        cells.map((cell) => h("td", { title: cell }, cell)),
      );
    const head = h("thead", null, h("tr", null, preview.columns.map(header)));
    return (
      preview.rows.length > 0 &&
      h("div.sheet", null, h("table", null, head, h("tbody", null, preview.rows.map(row))))
    );
  }

  function firstText({ rows, text: ticked, texts, problem }) {
    if (rows.length && !ticked.length && problem?.includes("“Text”"))
      return h("p.note", null, "Tick the column that holds the text.");
    if (problem) return h("p.problem", null, problem);
    const text = texts.find((each) => each.trim());
    if (!text) return h("p.problem", null, "The first rows have no text.");
    return h("blockquote", { dir: "auto" }, h("small", null, "The first text"), text);
  }

  function settings({ columns }, file) {
    const column = (caption, role) => {
      const item = (name) =>
        h("option", { value: name, selected: name === files[position].options[role] }, name);
      const onchange = ({ target }) => set(role, target.value);
      const list = h(
        "select",
        { onchange },
        h("option", { value: "" }, "Detected"),
        columns.map(item),
      );
      return h("label.field", null, h("span", null, caption), list);
    };
    const typed = (caption, name, placeholder) =>
      field(caption, {
        id: `${name}-${position}-${file.name}`,
        value: files[position].options[name],
        placeholder,
        onchange: ({ target }) => set(name, target.value.trim()),
      });
    const one = {
      checked: Boolean(files[position].options.one),
      onchange: ({ target }) => set("one", target.checked),
    };
    return [
      column("Id column", "id"),
      column("Language column", "lang"),
      typed("Language of all texts", "language", "A code, such as ha"),
      typed("Encoding", "encoding", "Detected"),
      option("A text file is one document, not one a line", one),
    ];
  }

  if (dropped) {
    picker.files = dropped;
    pick();
  }
  return chosen;
}
