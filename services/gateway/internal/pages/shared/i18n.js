// Chooses between English and Simplified Chinese: the reader's own choice, or else the browser's.

import { h } from './dom.js';

const storageKey = 'flashsale.language';
const preferred = [localStorage.getItem(storageKey) ?? '', ...navigator.languages];

/** @type {'en' | 'zh'} */
export const language = preferred.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith('zh') ? 'zh' : 'en';

/** The locale of numbers and dates. English keeps the reader's region, and so their order of day and month. */
export const locale = language === 'zh' ? 'zh-CN' : (navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? 'en');

document.documentElement.lang = locale;

/**
 * Picks the reader's messages. A message is a string, or a function of what it mentions. The
 * Chinese ones must have the shape of the English ones, so the type check finds what is missing.
 * @template Messages
 * @param {Messages} en
 * @param {NoInfer<Messages>} zh
 * @returns {Messages}
 */
export function translated(en, zh) {
  return language === 'zh' ? zh : en;
}

/** A button that changes to the other language, and remembers it. */
export function languageSwitch() {
  const other = translated({ tag: 'zh-CN', name: '中文' }, { tag: 'en', name: 'English' });
  const change = () => {
    localStorage.setItem(storageKey, other.tag);
    location.reload();
  };
  return h('button', { type: 'button', id: 'language', class: 'button quiet', lang: other.tag, on: { click: change } }, other.name);
}
