import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { expect, test } from 'vitest';
import { cjkBold } from '../../renderer/conversation/cjk-bold.ts';

test.each([
  ['**중요(필수)**입니다. **19%**를', '<strong>중요(필수)</strong>입니다. <strong>19%</strong>를'],
  ['**`tax.js`**를 보세요', '<strong><code>tax.js</code></strong>를 보세요'],
  ['これは**「税」**です', 'これは<strong>「税」</strong>です'],
  ['**注意：**不要', '<strong>注意：</strong>不要'],
  ['src/**와 lib/**를', 'src/**와 lib/**를'],
  ['`**(a)**를`', '<code>**(a)**를</code>'],
])('%s', (children, html) => {
  const drawn = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [cjkBold], children }));
  expect(drawn).toBe(`<p>${html}</p>`);
});
