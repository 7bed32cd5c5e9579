// Light or dark: the system's choice, unless the button has overruled it.

import { byId, h } from "./dom.js";
import { emit } from "./state.js";

const ITEM = "synaptome.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function startTheme() {
  systemIsDark.onchange = apply;
  apply();
}

function apply() {
  const system = systemIsDark.matches ? "dark" : "light";
  const theme = localStorage.getItem(ITEM) ?? system;
  const other = theme === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = theme;
  byId("theme").textContent = other === "dark" ? "Dark" : "Light";
  byId("theme").onclick = () => {
    if (other === system) localStorage.removeItem(ITEM);
    else localStorage.setItem(ITEM, other);
    apply();
  };
  emit("theme");
}

/** One of the style sheet's colours, resolved for a canvas. */
export function colour(name) {
  const probe = document.body.appendChild(h("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
