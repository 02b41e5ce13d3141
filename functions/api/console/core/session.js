// Who is signed in. Tokens last as long as the tab.

/** @type {Role[]} */
const RANKS = ["viewer", "desk", "reporter", "controller", "admin"];

export const session = {
  /** @type {Me | null} */
  me: null,
  /** @type {Cognito | null} */
  cognito: null,
  /** The service has stopped taking the token. */
  lapsed: false,
  /** The page is being left in order to sign in, and the tab comes back. */
  leaving: false,
};

/** @param {string} name */
export const recall = (name) => sessionStorage.getItem(`skymarshal.${name}`) ?? "";

/**
 * @param {string} name
 * @param {string} value
 */
export const remember = (name, value) => sessionStorage.setItem(`skymarshal.${name}`, value);

/**
 * Forgets what the tab holds of anyone else, and says whether it held any.
 * @param {string} user
 */
export function passTabTo(user) {
  const isAnother = !["", user].includes(recall("user"));
  if (isAnother) {
    const tokens = ["token", "refresh-token"].map((name) => ({ name, value: recall(name) }));
    sessionStorage.clear();
    for (const { name, value } of tokens) remember(name, value);
  }
  remember("user", user);
  return isAnother;
}

/**
 * Only decides which controls are shown: the service checks every request itself, and lists the roles that are implied.
 * @param {Role} role
 */
export const may = (role) => session.me?.roles.includes(role) ?? false;

export const highestRole = () => RANKS.findLast(may);

/** @param {number} bytes */
export const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
