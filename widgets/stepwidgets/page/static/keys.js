// This module decides which keys belong to a lesson, and which belong to JupyterLab.

const SUPPRESS = "data-lm-suppress-shortcuts";
const EDITING = /^([acvxyz]|Enter|Backspace|Delete|Home|End|Arrow.*)$/i;

/**
 * Keep plain keys away from JupyterLab's shortcuts, but let it have keys such as Ctrl+S. Return a function that ends
 * this.
 */
export function shareKeys(node) {
  const decide = (event) => {
    const isLabs = (event.ctrlKey || event.metaKey) && !EDITING.test(event.key);
    if (event.composedPath().includes(node)) node.toggleAttribute(SUPPRESS, !isLabs);
  };
  addEventListener("keydown", decide, true);
  return () => removeEventListener("keydown", decide, true);
}
