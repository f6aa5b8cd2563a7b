export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Only certainty shows as 100%. */
export function percent(fraction) {
  const tenths = fraction < 1 ? Math.min(999, Math.round(fraction * 1000)) : 1000;
  return `${tenths / 10}%`;
}

export const degrees = (angle) => `${Math.round(angle) % 360}°`;

/** Takes a Protobuf duration, such as "3.5s". */
export function duration(text) {
  const seconds = Number.parseFloat(text);
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

export const date = (timestamp) =>
  new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The server's messages are clauses, and some start with a name, whose case must stay. */
export function sentence(message) {
  const text = message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  return /[.?]$/.test(text) ? text : `${text}.`;
}

/** Orders names as people do: mug 9 before mug 10. */
export const compareNames = new Intl.Collator(undefined, { numeric: true }).compare;
