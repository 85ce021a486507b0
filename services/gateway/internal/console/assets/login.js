// The login page. It takes the token from its form, or from a link that ends in #token=….

import { byId, fill, h } from '/assets/shared/dom.js';
import { languageSwitch, translated } from '/assets/shared/i18n.js';
import { field, form } from './parts/form.js';
import { brand } from './parts/page.js';
import { hasSession, logIn } from './session.js';
import { words } from './words.js';

const text = translated(
  { token: 'Admin token', hint: 'Whoever set up the shop can give you one.', logIn: 'Log in' },
  { token: '管理令牌', hint: '请向部署本系统的同事索取。', logIn: '登录' },
);

/** Goes on to the view that the operator was looking for. */
const enter = () => location.replace(`/${location.hash}`);

const token = h('input', { name: 'token', type: 'password', autocomplete: 'current-password', required: true });
const login = form({ submit: text.logIn, send: () => logIn(token.value.trim()).then(enter) }, field(text.token, token, text.hint));

document.title = `${text.logIn} · flashsale`;
fill(byId('view'), h('div', { class: 'card stack' }, brand(), h('h1', {}, words.console), login), languageSwitch());
token.focus();

async function arrive() {
  const linked = /^#token=(.+)/.exec(location.hash);
  if (linked) {
    // The token must not stay in the address bar.
    history.replaceState(null, '', '/login');
    token.value = decodeURIComponent(linked[1]);
    login.requestSubmit();
  } else if (await hasSession()) {
    enter();
  }
}

addEventListener('hashchange', arrive);
await arrive();
