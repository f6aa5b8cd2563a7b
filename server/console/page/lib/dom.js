// Elements are made here and nowhere parsed from text, so a name can never become markup.

const isShown = (child) => child instanceof Node || child === 0 || Boolean(child);

/** Replaces the children. Arrays are flattened, and false, null and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

function build(element, { style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An HTML element. Attributes such as `onclick` are listeners, and `style` is an object. */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Calls `onMove` with where a pointer is while it is held, from 0 to 1 across the element. */
export function trackDrag(element, start, onMove, onEnd = () => {}) {
  const dragging = new AbortController();
  const listen = (type, listener) =>
    element.addEventListener(type, listener, { signal: dragging.signal });
  const report = (event) => {
    const bounds = element.getBoundingClientRect();
    onMove((event.clientX - bounds.x) / bounds.width, (event.clientY - bounds.y) / bounds.height);
  };
  element.setPointerCapture(start.pointerId);
  listen("pointermove", report);
  listen("lostpointercapture", () => {
    dragging.abort();
    onEnd();
  });
  report(start);
}
