// Elements are built, never parsed: a string can only ever become a text node.

import { Refusal } from './rpc.js';
import { say } from './words.js';

const TOAST_MS = 5000;
let toastTimer;

/** `el('p.note', {title: 'x'}, 'text')`. The attributes are optional, and `onclick` is a listener. */
export function el(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build(
    (tag) => document.createElementNS('http://www.w3.org/2000/svg', tag),
    selector,
    rest,
  );
}

/** Replaces an element's children, passing over those that a condition has left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

/** A button that `key`, such as "N", also presses. */
export function button(selector, label, key, action, attributes = {}) {
  const all = { type: 'button', 'data-key': key, onclick: () => attempt(action), ...attributes };
  return el(`button${selector}`, all, label, key && el('kbd', { 'aria-hidden': 'true' }, key));
}

/** Runs an action, and shows its refusal if it has one. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, 'bad');
  }
}

export function toast(text, tone = 'good') {
  const box = document.getElementById('toast');
  fill(box, text).className = tone;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), TOAST_MS);
}

/** Asks for a reason for the audit log. Empty if the moderator thinks better of it. */
export function askNote(title) {
  const input = el('input', { required: true, maxlength: 500, placeholder: say('reason') });
  const dialog = showForm(title, input, () => dialog.close(input.value.trim()));
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.returnValue));
  });
}

/** Opens a form in a dialog, which stays until it is cancelled or `submit` closes it. */
export function showForm(title, fields, submit) {
  const cancel = button('', say('cancel'), null, () => dialog.close());
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const buttons = el('div.row', cancel, el('button.primary', title));
  const form = el('form', { onsubmit }, el('h2', title), fields, buttons);
  const dialog = el('dialog', { onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, rest);
}
