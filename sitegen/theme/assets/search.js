// The search dialog.
for (const dialog of all("dialog.search")) {
  const AT_A_TIME = 20;
  const [input, status, list] = all("input, [role=status], ol", dialog);
  const says = {
    // for a site's own base.html that brings no words
    none: "No pages found",
    one: "1 page found",
    many: "{number} pages found",
    more: "More results",
    failed: "The search could not be loaded.",
    ...dialog.dataset,
  };
  const pages = finder(new URL(dialog.dataset.root, location.href), Number(dialog.dataset.parts));
  const more = dialog.appendChild(element("button", { type: "button", className: "more", textContent: says.more, hidden: true }));
  let hits = [];
  let work = Promise.resolve();

  // The first section with most of the words, best as they were typed, and those words as the page spells them.
  function bestSection(page) {
    const sections = (page.sub_results.length ? page.sub_results : [page]).map(({ url, excerpt }) => {
      const text = element("p", { innerHTML: unspaced(excerpt) });
      const words = all("mark", text).map((mark) => mark.textContent.toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, ""));
      return { url, text, words: [...new Set(words)] };
    });
    const typed = input.value.toLowerCase().split(/[\s"]+/).filter(Boolean);
    const asTyped = (words) => typed.filter((word) => words.includes(word)).length;
    const merit = ({ words }) => Math.min(words.length, typed.length) + asTyped(words) / 2;
    return sections.reduce((first, other) => (merit(other) > merit(first) ? other : first));
  }

  async function itemOf(hit) {
    const page = await hit.data();
    const { url, text, words } = bestSection(page);
    const toMark = [...words.filter((word) => !word.match(UNSPACED)), ...(input.value.match(UNSPACED) ?? [])];
    const item = element("li");
    item.append(element("a", { href: found.address(url, toMark), textContent: unspaced(page.meta.title) }), text);
    return item;
  }

  const itemsFrom = (first) => Promise.all(hits.slice(first, first + AT_A_TIME).map(itemOf));

  // Searches share their excerpts, so each waits for the one before it.
  function inTurn(task) {
    work = work.then(task).catch(() => {
      hits = [];
      list.replaceChildren();
      status.textContent = says.failed;
    }).then(() => (more.hidden = list.children.length >= hits.length));
  }

  function search() {
    const query = input.value;
    inTurn(async () => {
      if (query !== input.value) return;
      hits = query.trim() ? await pages.find(query) : [];
      list.replaceChildren(...(await itemsFrom(0)));
      const count = [says.none, says.one][hits.length] ?? says.many.replace("{number}", hits.length);
      status.textContent = query.trim() && count;
    });
  }

  async function showMore() {
    const items = await itemsFrom(list.children.length);
    list.append(...items);
    items[0]?.querySelector("a").focus();
  }

  function follow(event) {
    const link = event.target.closest("a");
    if (!link || !isPlainClick(event)) return;
    dialog.close();
    if (link.pathname !== location.pathname.replace(/index\.html$/, "")) return;
    event.preventDefault(); // the page stays, and so do its controls
    found.show(link);
  }

  function steer(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const stops = [input, ...all("li a", list), more];
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) {
      event.preventDefault();
      if (status.textContent === says.failed) search();
      inTurn(() => list.querySelector("a")?.click());
    }
  }

  function closeIfBeside(event) {
    const box = dialog.getBoundingClientRect();
    const isBeside = event.x < box.left || event.x > box.right || event.y < box.top || event.y > box.bottom;
    if (event.target === dialog && isBeside) dialog.close();
  }

  input.addEventListener("input", search);
  more.addEventListener("click", () => inTurn(showMore));
  list.addEventListener("click", follow);
  dialog.addEventListener("keydown", steer);
  dialog.addEventListener("click", closeIfBeside);
  for (const button of all(".open-search")) {
    button.addEventListener("click", () => {
      pages.prepare();
      dialog.showModal();
      input.select();
    });
  }
}
