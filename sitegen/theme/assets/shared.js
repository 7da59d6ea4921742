// What the other scripts share. They all travel as one file, site.js, in a scope of their own.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const byFragment = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)));
// With one of these keys, a link opens elsewhere.
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
