// Takes the reader to the passage that a search found, and marks its words.
const found = (() => {
  const [WORDS, SECTION] = ["search-for", "search-in"]; // no control can have these names
  const PASSAGE = "p, li, dt, dd, tr, pre, figcaption, summary, h1, h2, h3, h4, h5, h6, .sidenote, div";
  const NOT_SEARCHED = "svg, math, script, style, nav, .controls, .how";
  const isInWord = (character = "") => /[\p{Cased}\p{N}]/u.test(character); // not so in scripts without spaces

  function* textsOf(main) {
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(NOT_SEARCHED)) yield walker.currentNode;
    }
  }

  // The matches of each passage, from the section's heading on.
  function passagesWith(words, heading) {
    const literals = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = new RegExp(literals.sort((a, b) => b.length - a.length).join("|"), "gi");
    const passages = new Map();
    for (const text of textsOf(document.querySelector("main") ?? document.body)) {
      if (heading && !(heading.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING)) continue;
      for (const { 0: word, index } of text.data.matchAll(pattern)) {
        const runsOn = (at) => isInWord(text.data[at - 1]) && isInWord(text.data[at]);
        if (runsOn(index) || runsOn(index + word.length)) continue;
        const passage = text.parentElement.closest(PASSAGE) ?? text.parentElement;
        if (!passages.has(passage)) passages.set(passage, []);
        passages.get(passage).push({ text, index, word });
      }
    }
    return [...passages.values()];
  }

  function mark({ text, index, word }) {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const marked = element("mark", { className: "found" });
    range.surroundContents(marked);
    return marked;
  }

  function unmark(marked) {
    const parent = marked.parentNode;
    marked.replaceWith(...marked.childNodes);
    parent.normalize();
  }

  // `search` is the query of an address made by `address`. It is not left in the reader's own address.
  function show(search, remember) {
    const asked = new URLSearchParams(search);
    const heading = document.getElementById(asked.get(SECTION));
    const words = asked.get(WORDS).split(" ").filter(Boolean);
    all("mark.found").forEach(unmark);
    const passages = words.length ? passagesWith(words, heading) : [];
    const variety = (matches) => new Set(matches.map(({ word }) => word.toLowerCase())).size;
    const best = passages.reduce((first, other) => (variety(other) > variety(first) ? other : first), []);
    const target = best.reverse().map(mark).at(-1) ?? heading; // backwards, so that the places in a text stay right

    const here = new URL(location);
    for (const name of [WORDS, SECTION]) here.searchParams.delete(name);
    here.hash = ""; // a browser that is still loading would scroll there instead
    history[remember](null, "", here);

    if (!target) return;
    for (const details of all("details")) details.open ||= details.contains(target);
    target.tabIndex = -1; // the keyboard and a screen reader go on from here
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "center" });
    document.fonts.ready.then(() => target.scrollIntoView({ block: "center" }));
  }

  function address(url, words) {
    const [path, section = ""] = url.split("#");
    return `${path}?${new URLSearchParams({ [WORDS]: words.join(" "), [SECTION]: section })}`;
  }

  if (new URLSearchParams(location.search).has(WORDS)) show(location.search, "replaceState");
  return { address, show: (link) => show(link.search, "pushState") };
})();
