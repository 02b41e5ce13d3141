// Views as plain objects, and the patching that brings the page in line with them.
// A string only ever becomes a text node or an attribute's value, and an element that stays keeps its focus and state.

/** @typedef {string | number | boolean | null | undefined | ((event: never) => unknown)} Property */
/** @typedef {{tag: string, identity: string, properties: Record<string, Property>, children: Child[]}} View */
/** @typedef {View | Element | string | number | false | null | undefined | Child[]} Child */

const SVG_TAGS = new Set(["svg", "path"]);
const TEXT = "#text";

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/**
 * Siblings are told apart by their tag and `key`, or else by their selector.
 * @param {string} selector A tag and its classes, such as `p.note`
 * @param {Record<string, Property>} [properties] Attributes, `on…` handlers, `value` and `key`
 * @param {...Child} children An element among them is left as it is
 * @returns {View}
 */
export function h(selector, { key, ...properties } = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  if (properties.class) classes.push(String(properties.class));
  properties.class = classes.join(" ") || undefined;
  return { tag, identity: key === undefined ? selector : `${tag}#${key}`, properties, children };
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string | undefined, ChildNode[]>} */
  const spare = Map.groupBy(parent.childNodes, (node) => (node instanceof Text ? TEXT : drawn.get(node)?.identity));
  const wanted = flatten(children).map((child) => {
    if (child instanceof Element) return child;
    if (typeof child === "object") return update(spare.get(child.identity)?.shift() ?? create(child.tag), child);
    const node = spare.get(TEXT)?.shift() ?? new Text();
    if (node.nodeValue !== child) node.nodeValue = child;
    return node;
  });
  arrange(parent, wanted);
}

/**
 * @param {Child[]} children
 * @returns {(View | Element | string)[]}
 */
function flatten(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    if (child === false || child === null || child === undefined || child === "") return [];
    return [typeof child === "number" ? String(child) : child];
  });
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/**
 * @param {ChildNode} node
 * @param {View} view
 */
function update(node, view) {
  const element = /** @type {HTMLInputElement} */ (node);
  const before = drawn.get(element);
  if (before === view) return element;
  drawn.set(element, view);
  patch(element, view.children);
  for (const name of Object.keys({ ...before?.properties, ...view.properties })) {
    const value = view.properties[name];
    if (name === "value") {
      if (element.value !== value) element.value = String(value);
    } else if (value !== before?.properties[name]) {
      assign(element, name, value);
    }
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {Property} value
 */
function assign(element, name, value) {
  // Once a box has been clicked, its attribute no longer moves it.
  if (name === "checked") Reflect.set(element, name, Boolean(value));
  if (name.startsWith("on")) Reflect.set(element, name, value || null);
  // The Content-Security-Policy refuses the style attribute, but not the style object.
  else if (name === "style") element.style.cssText = String(value ?? "");
  else if (value === undefined || value === null) element.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, String(value));
}

/**
 * @param {Element} parent
 * @param {ChildNode[]} wanted
 */
function arrange(parent, wanted) {
  const kept = new Set(wanted);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    // Moving a node would take its focus away, so those ahead of it give way instead.
    if (node !== next && node.parentNode === parent && node.contains(document.activeElement)) {
      while (next && next !== node) {
        const ahead = next;
        next = next.nextSibling;
        ahead.remove();
      }
    }
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
