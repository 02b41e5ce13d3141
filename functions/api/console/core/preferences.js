// What a person has chosen on this computer.

/** @typedef {"dark" | "no-shortcuts" | "whole-cards"} Preference */

/** @type {Map<Preference, boolean>} */
const known = new Map();

/** @param {Preference} name */
export function prefers(name) {
  if (!known.has(name)) {
    const stored = localStorage.getItem(`skymarshal.${name}`);
    if (stored === null && name === "dark") return matchMedia("(prefers-color-scheme: dark)").matches;
    known.set(name, stored === "true");
  }
  return known.get(name) === true;
}

/** @param {Preference} name */
export function toggle(name) {
  const chosen = !prefers(name);
  known.set(name, chosen);
  localStorage.setItem(`skymarshal.${name}`, String(chosen));
  applyTheme();
}

export function applyTheme() {
  document.documentElement.dataset.theme = prefers("dark") ? "dark" : "light";
}
