// These helpers build the page. They always insert text as text, and never as markup.

/** Make an element: `element("button.sw-chip", { onclick }, "Go")`. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const svg = ["svg", "path"].includes(tag);
  const node = svg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** Set a node's text only if it has changed, so that screen readers do not announce the same words again. */
export function setText(node, text) {
  if (node.textContent === text) return;
  // A new text node would make the browser look again at every :has() rule, which halves the frame rate.
  if (text && node.childNodes.length === 1 && node.firstChild.nodeType === Node.TEXT_NODE) node.firstChild.data = text;
  else node.textContent = text;
}

export function uniqueId() {
  return `sw-${Math.random().toString(36).slice(2)}`;
}

/** Grow or shrink `list` to `length` views, each with a `node` inside `parent`. */
export function resize(list, length, parent, make) {
  while (list.length < length) {
    list.push(make());
    parent.append(list.at(-1).node);
  }
  for (const view of list.splice(length)) {
    view.dispose?.();
    view.node.remove();
  }
}

/** Copy a text, and return a message on the outcome. If the clipboard cannot be used, the text appears in `box`. */
export async function copyText(text, box) {
  box.value = text;
  try {
    await navigator.clipboard.writeText(text);
    return "Copied.";
  } catch {
    // A page that is served over plain HTTP to other computers cannot use the clipboard.
    box.hidden = false;
    box.select();
    return document.execCommand("copy") ? "Copied." : "Copy the text from the box.";
  }
}

export function saveFile(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  const link = element("a", { href, download: name });
  document.body.append(link); // VS Code saves the file only if the click reaches the body.
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Return the text with no-break spaces, so that an expression such as "h = 0.5 s" stays on one line. */
export function unbroken(text) {
  return text.replace(/ ([=≈<>≤≥+−±×]) /g, "\u00a0$1\u00a0").replace(/(\d) (?=(s|m|mm|kg|N)\b)/g, "$1\u00a0");
}
