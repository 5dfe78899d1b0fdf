// Each aspect's share of each language's coverage.

import { h } from "./dom.js";
import { languages, ownAspects, state } from "./state.js";
import { languageName, percent } from "./wording.js";

export function chart() {
  const aspects = ownAspects();
  const shown = languages()
    .filter((lang) => state.view.languages.includes(lang))
    .filter((lang) => aspects.some(({ shares }) => shares[lang].share));
  const widest = Math.max(
    ...aspects.flatMap(({ shares }) => shown.map((lang) => shares[lang].share)),
  );
  if (!state.view.learned || !shown.length) return null;
  const groups = aspects.map((aspect) => group(aspect, shown, widest));
  return h(
    "section.chart",
    null,
    h("h2", null, "So far, by language"),
    h("table", null, groups),
    h("p.soft", null, "A rough count, of the passages on some aspect. Quote “Shares” instead."),
  );
}

function group({ name, colour, shares }, shown, widest) {
  return h(
    "tbody",
    { "data-colour": colour },
    h("tr", null, h("th", { colspan: 3, scope: "rowgroup" }, name)),
    shown.map((lang) => {
      const { share, labelled, suggested } = shares[lang];
      return h(
        "tr",
        { title: `${labelled} labelled and ${suggested} suggested` },
        h("th.soft", { scope: "row" }, languageName(lang)),
        h("td", null, h("meter", { value: share, max: widest })),
        h("td", null, percent(share)),
      );
    }),
  );
}
