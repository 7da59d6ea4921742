// Added to each page by `sitegen serve`: reloads in place after a build, and says when the page is not current.
"use strict";
{
  const version = document.currentScript.dataset.version;
  const KEY = `view ${location.pathname}`;
  const SETTLING_MS = 5000;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // A reload keeps the reader's place by the words in view, since what stands above them may grow or shrink.
  const landmarks = () => all("main :is(p, li, h1, h2, h3, h4, pre, tr, figcaption, fieldset)");
  const wordsOf = (element) => element.textContent.slice(0, 200);
  const folds = () => all("details:not(#sitegen-news *)");
  const nameOf = (fold) => `${fold.closest("[id]")?.id} ${fold.querySelector("summary")?.textContent}`;

  function currentView() {
    const seen = new Map();
    const inView = [];
    for (const element of landmarks()) {
      const words = wordsOf(element);
      const rank = seen.get(words) ?? 0;
      seen.set(words, rank + 1);
      const { top, height } = element.getBoundingClientRect();
      if (height && top + height > 0 && top < innerHeight) inView.push({ words, rank, top });
    }
    return { scroll: scrollY, inView, folds: folds().map((fold) => ({ name: nameOf(fold), open: fold.open })) };
  }

  function restore(view) {
    const present = folds();
    present.forEach((fold, n) => {
      const byPosition = present.length === view.folds.length;
      const was = byPosition ? view.folds[n] : view.folds.find(({ name }) => name === nameOf(fold));
      if (was) fold.open = was.open;
    });
    const shown = landmarks();
    for (const { words, rank, top } of view.scroll ? view.inView : []) {
      const box = shown.filter((element) => wordsOf(element) === words)[rank]?.getBoundingClientRect();
      if (box?.height) return scrollBy({ top: box.top - top, behavior: "instant" });
    }
    scrollTo({ top: view.scroll, behavior: "instant" });
  }

  // Fonts, pictures and the states of controls arrive late, so the view is held until the author takes over.
  function hold(view) {
    const again = () => restore(view);
    const observers = [new ResizeObserver(again), new MutationObserver(again)];
    const release = () => {
      for (const observer of observers) observer.disconnect();
      history.scrollRestoration = "auto";
    };
    observers[0].observe(document.body);
    observers[1].observe(document.body, { childList: true, subtree: true });
    for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, release, { once: true, capture: true });
    addEventListener("load", () => {
      again();
      setTimeout(release, SETTLING_MS);
    });
  }

  function reload() {
    sessionStorage.setItem(KEY, JSON.stringify(currentView()));
    history.scrollRestoration = "manual";
    location.reload();
  }

  const panel = Object.assign(document.createElement("div"), { id: "sitegen-news" });
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 99; max-height: 60vh; overflow: auto;
    color: #fff; font: 14px/1.5 monospace; white-space: pre-wrap`;

  function notice(tag, role, background, paragraphs) {
    const box = Object.assign(document.createElement(tag), { textContent: paragraphs.join("\n\n") });
    if (role) box.setAttribute("role", role);
    box.style.cssText = `margin: 0; padding: 0.8rem 1.2rem; background: ${background}`;
    return box;
  }

  function* noticesOf({ delay, isOld, problems, elsewhere }) {
    if (delay) yield notice("div", "status", "#5c4200", [delay, "This page may be out of date."]);
    if (problems.length) {
      const warning = isOld ? ["This page is from an earlier save."] : [];
      yield notice("div", "alert", "#4a1016", [...problems, ...warning]);
    }
    if (elsewhere.length) {
      const fold = notice("details", "", "#33363d", elsewhere);
      const words = `${elsewhere.length} ${elsewhere.length > 1 ? "problems" : "problem"} on other pages`;
      fold.prepend(Object.assign(document.createElement("summary"), { textContent: words }));
      yield fold;
    }
  }

  function hear({ data }) {
    const news = JSON.parse(data);
    if (news.version !== version) return reload();
    panel.replaceChildren(...noticesOf(news));
  }

  // A browser allows six connections to one host, so tabs in the background let go of theirs.
  let events;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`/.sitegen/events?${location.pathname}`);
    events.onmessage = hear;
  }

  document.documentElement.append(panel);
  const view = sessionStorage.getItem(KEY);
  sessionStorage.removeItem(KEY);
  if (view) hold(JSON.parse(view));
  document.addEventListener("visibilitychange", listen);
  listen();
}
