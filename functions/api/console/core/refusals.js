// The service tells a program exactly what it refused, by route and field. This is the same for a person.

/** What the console's boxes call the API's fields. */
const FIELDS = new Map([
  ["answer", "Your answer"],
  ["booking_id", "The booking"],
  ["consent_by", "The name of who consented"],
  ["disruptions", "The report"],
  ["event", "The report"],
  ["exception", "The exception"],
  ["legs", "Your plan"],
  ["lock", "Lock"],
  ["message", "The message"],
  ["no_cancel", "No cancel"],
  ["no_swap", "No swap"],
  ["pattern", "The pattern"],
  ["plan", "Your plan"],
  ["reason", "The reason"],
  ["reply", "The reply"],
  ["report", "The report"],
  ["why_not", "Why not"],
]);

/** @type {[RegExp, string][]} */
const PHRASES = [
  [/; add consent_by/, ". Name who gave it"],
  [/Send it as typed disruptions/, "Add news that says it afresh, or withdraw it"],
  [/its status is running/, "it is being solved"],
  [/its status is awaiting_approval/, "it awaits a decision"],
  [/its status is needs_clarification/, "its question is still open"],
  [/its status is no_action/, "it has nothing to decide"],
  [/its status is decided_outside/, "it was decided outside"],
  [/its status is expired/, "it has expired"],
  [/its status is (\w+)/, "it is already $1"],
  [/longer than \d+ bytes/, "too long"],
  [/^there is no (case|ticket|question) \w+-[0-9a-f]+/, "there is no such $1"],
  [/^(nothing of )?(case|ticket)-[0-9a-f]{24}/, "$1this $2"],
  [/\b(case|ticket)-[0-9a-f]{24}/g, "another $1"],
  [/\b(aircraft|crew|flights|airports|bookings)\.csv/g, "the $1 on record"],
];

/** Advice that only a program can follow. */
const FOR_PROGRAMS =
  /\b(GET|PUT|POST|DELETE) (\/|the file)|\/v1\/|hex digits|leave out (actions|next_tier)|in routing|data\.version|new id|the disruptions that were meant/;

/** Such as `what_if.no_swap[0]: `, or `reason ` at the start of a sentence about it. */
const PLACE = /^(?:what_if\.)?([a-z_]+)(?:\[\d+\][\w.[\]]*)?(?:: | (?=is |must ))/;

/**
 * One of the service's sentences without its routes, fields and ids. What it quotes of a person's words stays.
 * @param {string} text
 */
export const plainly = (text) => [...new Set(text.split("\n").map(plainLine))].join("\n");

/** @param {string} line */
function plainLine(line) {
  const [place = "", field = ""] = PLACE.exec(line) ?? [];
  const [name, rest] = [FIELDS.get(field), line.slice(place.length)];
  const named = name ? `${name}${/^(is|must|has|says|names) /.test(rest) ? "" : ":"} ${rest}` : line;
  /** @param {string} words */
  const reworded = (words) => PHRASES.reduce((text, [phrase, plain]) => text.replace(phrase, plain), words);
  const pieces = named.split(/("[^"]*")/).map((piece, index) => (index % 2 ? piece : reworded(piece)));
  const [what = "", ...advice] = pieces.join("").split("; ");
  const said = [what, ...advice.filter((clause) => !FOR_PROGRAMS.test(clause))].join("; ");
  return said && `${said.charAt(0).toUpperCase()}${said.slice(1)}${/[.?!]$/.test(said) ? "" : "."}`;
}

/**
 * @param {number} status
 * @param {string | undefined} detail None if something before the service answered
 */
export function refusalOf(status, detail) {
  if (status === 401) return "The service does not accept this token, or no longer does. Sign in again.";
  if (status === 413) return "That is too long to send. Shorten it.";
  if (status === 429 || status === 503) return "The service is busy or out of reach. Try again in a moment.";
  if (status === 504) return "The service took too long. It may have done it even so: look before you try again.";
  if (status >= 500) return "The service has failed. Try again, and tell an administrator if it goes on.";
  if (!detail || /^(The body|Failed to deserialize|cursor |There is no such route)/.test(detail)) {
    return "The service could not use what was sent. Check what you entered, or reload the page and try again.";
  }
  return plainly(detail);
}
