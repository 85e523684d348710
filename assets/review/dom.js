// Building elements. Text only ever enters as text, never as HTML.

/** `h("p.hint", { title: "…" }, "text", child)`. Attributes and children that are false or missing are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** One of the Material symbols that come with Streamlit. */
export function icon(name) {
  return h("span.icon", { "data-icon": name, "aria-hidden": "true" });
}

/** Make a parent hold one element for each item, keeping those whose `signature` is unchanged. */
export function reconcile(parent, items, signature, build) {
  const old = new Map([...parent.children].map((child) => [child.signature, child]));
  const wanted = items.map((item) => {
    const key = signature(item);
    const element = old.get(key) ?? Object.assign(build(item), { signature: key });
    old.delete(key);
    return element;
  });
  for (const child of old.values()) child.remove();
  wanted.forEach((element, i) => parent.children[i] === element || parent.insertBefore(element, parent.children[i]));
  return wanted;
}

/** A function that does its work once, after the next paint, however often it was called. */
export function afterPaint(work) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        waiting = false;
        work();
      }),
    );
  };
}

/** A function that does its work once the calls have stopped for a while. */
export function afterPause(ms, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
}
