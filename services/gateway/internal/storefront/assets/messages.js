// The storefront's words in the shopper's language.

import { translated } from '/assets/shared/i18n.js';
import { en } from './messages.en.js';
import { zh } from './messages.zh.js';

export const t = translated(en, zh);
