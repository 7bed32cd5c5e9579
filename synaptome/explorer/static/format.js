// Numbers, dates and names, as people read them.

export const DAY = 86_400_000;

const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const times = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export const day = (when) => days.format(new Date(when));
export const time = (when) => times.format(new Date(when));
export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const words = (name) => name.toLowerCase().replaceAll("_", " ");
export const scopeName = (path) => path || "(root)";

export function count(value, one, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** On one line, and cut between words if that loses little. */
export function clip(text, length) {
  const start = text.trimStart().slice(0, 4 * length);
  const characters = [...start.trimEnd().replace(/\s+/g, " ")];
  if (characters.length <= length) return characters.join("");
  const kept = characters.slice(0, length - 1).join("");
  return `${kept.replace(/[.,:]? \S{0,10}$/, "")}…`;
}

export function sentence({ subject, negated, predicate, object }) {
  return `${subject} ${negated ? "not " : ""}${words(predicate)} ${object}`;
}

export function validity({ validFrom, validTo, retractedAt }) {
  if (retractedAt) return "retracted";
  if (!validFrom) return validTo ? `until ${day(validTo)}` : "at some time";
  return validTo ? `${day(validFrom)} to ${day(validTo)}` : `since ${day(validFrom)}`;
}
