// Building elements, for Review and My trips. Text is only ever set as text, never as HTML.

/**
 * Return a new element, as in `element("p.hint", { title: "…" }, "text", child)`. The properties are optional, and a
 * name that is no property is set as an attribute. Properties and children that are false or missing are left out.
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.className = classes.join(" ");
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if ((value ?? false) === false) continue;
    if (name in node) node[name] = value;
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Return one of the Material symbols that come with Streamlit. */
export function icon(name) {
  return element("span.icon", { "data-icon": name, "aria-hidden": "true" });
}

/** Make a parent hold one element for each item, keeping those whose `signature` is unchanged. */
export function reconcile(parent, items, signature, build) {
  const old = new Map([...parent.children].map((child) => [child.signature, child]));
  const wanted = items.map((item) => {
    const key = signature(item);
    const node = old.get(key) ?? Object.assign(build(item), { signature: key });
    old.delete(key);
    return node;
  });
  for (const child of old.values()) child.remove();
  wanted.forEach((node, i) => parent.children[i] === node || parent.insertBefore(node, parent.children[i]));
  return wanted;
}
