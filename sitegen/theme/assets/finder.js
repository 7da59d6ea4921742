// In Chinese and Japanese, the index holds each character as a word.
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]+/g;
const spaced = (text) => text.replace(UNSPACED, (run) => ` ${[...run].join(" ")} `);
const unspaced = (html) => html.replace(/ ?((?:<mark>)?[\u3040-\u30ff\u3400-\u9fff](?:<\/mark>)?) ?/g, "$1");

// Asks pagefind which pages hold some words. `find` gives their hits, best first, or fails if a file does not load.
function finder(root, partCount) {
  const folder = new URL("pagefind/", root);
  const parts = Array.from({ length: partCount }, (_, part) => String(part));
  const PROBED = 5; // pages of a part, to see what they were matched on
  let engine;
  let attempts = 0;
  let fail;

  // Pagefind takes a file that does not load for one without the word, or waits for it for ever.
  function watchItsFiles() {
    const fetchAsUsual = window.fetch;
    window.fetch = (resource, options) => {
      const answer = fetchAsUsual(resource, options);
      if (new URL(resource.url ?? resource, location).href.startsWith(folder.href)) {
        const isGood = (response) => response.ok && !response.headers.get("Content-Type")?.includes("html");
        const failThisAttempt = fail;
        answer.then((response) => isGood(response) || failThisAttempt(), failThisAttempt);
      }
      return answer;
    };
  }

  async function load(attempt) {
    // A browser remembers a module that failed, so each attempt has its own address.
    const pagefind = await import(new URL(`pagefind.js${attempt ? `?${attempt}` : ""}`, folder));
    const options = (part) => ({ baseUrl: root.pathname, excerptLength: 24, mergeFilter: { part } });
    await pagefind.options({ noWorker: true, ...options(parts[0]) });
    await Promise.all(parts.slice(1).map((part) => pagefind.mergeIndex(`${folder.pathname}${part}/`, options(part))));
    return pagefind;
  }

  function start() {
    if (!attempts) watchItsFiles();
    const failure = new Promise((_, reject) => (fail = reject));
    const started = { failure, ready: Promise.race([load(attempts++), failure]) };
    Promise.all([started.ready, failure]).catch(() => engine === started && (engine = null));
    return started;
  }

  const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{P}]/gu, "");

  async function wasMatchedOn(word, hit) {
    const { content } = await hit.data();
    const words = content.split(/\s+/);
    return hit.words.some((place) => folded(words[place] ?? "").includes(folded(word)));
  }

  // For a word that a part lacks, pagefind settles for any start of it: "be" for "Bernoulli". So a part counts only if
  // it has the word in some form, which is what quotes ask for, or a longer word that the reader may be typing.
  async function has(search, word) {
    if ((await search(`"${word}"`)).length) return true;
    const probed = (await search(word)).slice(0, PROBED);
    return (await Promise.all(probed.map((hit) => wasMatchedOn(word, hit)))).includes(true);
  }

  async function hitsIn(pagefind, part, query) {
    const search = async (words) => (await pagefind.search(words, { filters: { part } })).results;
    for (const word of query.replace(UNSPACED, " ").split(/[\s"]+/).filter(folded)) {
      if (!(await has(search, word))) return [];
    }
    let hits = await search(spaced(query));
    for (const run of query.match(UNSPACED) ?? []) {
      const inOrder = new Set((await search(`"${spaced(run)}"`)).map((hit) => hit.id));
      hits = hits.filter((hit) => inOrder.has(hit.id));
    }
    return hits;
  }

  async function find(query) {
    const { ready, failure } = (engine ??= start());
    const pagefind = await ready;
    const hits = await Promise.race([failure, Promise.all(parts.map((part) => hitsIn(pagefind, part, query)))]);
    return hits.flat().sort((a, b) => b.score - a.score);
  }

  return { find, prepare: () => (engine ??= start()) };
}
