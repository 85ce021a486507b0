// Redraws a page by changing only what differs. A countdown can then tick while the focus, a
// half-typed address and a screen reader's place all stay where they are.

/** @import { Child } from '/assets/shared/dom.js' */

import { h } from '/assets/shared/dom.js';

/**
 * An element that is kept also keeps its first listeners. So one that has listeners needs an id,
 * and they must read the state when they run. The inside of a `data-foreign` element is left alone.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  patchChildren(parent, h('div', {}, ...children));
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchChildren(shown, wanted) {
  const spare = [...shown.childNodes];
  const nodes = [...wanted.childNodes].map((node) => {
    const index = spare.findIndex((candidate) => identity(candidate) === identity(node));
    return index < 0 ? node : patchNode(spare.splice(index, 1)[0], node);
  });
  // Removing first means that what stays need not move, which would cost it the focus.
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (shown.childNodes[index] !== node) shown.insertBefore(node, shown.childNodes[index] ?? null);
  });
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.tagName} ${node.id || node.classList[0]}` : node.nodeName;
}

/**
 * @param {ChildNode} shown
 * @param {ChildNode} wanted
 */
function patchNode(shown, wanted) {
  if (!(shown instanceof Element && wanted instanceof Element)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return shown;
  }
  if (wanted.hasAttribute('data-foreign')) return shown;
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  patchChildren(shown, wanted);
  return shown;
}
