// Numbers and languages in words.

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const UNNAMED = { und: "No language", mis: "Unknown language" };

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const decimal = (value, digits = 2) => value?.toFixed(digits) ?? "–";

export const coderName = (name) => name || "Unnamed coder";

export const range = (low, high) => `${Math.round(100 * low)}–${percent(high)}`;

export const languageName = (lang) => UNNAMED[lang] ?? LANGUAGES.of(lang);
