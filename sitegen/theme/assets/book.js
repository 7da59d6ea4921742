// A book's sidebar is open where there is room beside the text. Elsewhere it is a menu, which gets out of the way.
for (const menu of document.querySelectorAll(".book > details")) {
  const isBeside = matchMedia("(min-width: 1024px)");
  const settle = () => (menu.open = isBeside.matches);

  function showCurrent() {
    const current = menu.querySelector("li[aria-current]");
    const scroller = isBeside.matches ? menu : menu.querySelector("div");
    if (current && menu.open) scroller.scrollTop = current.offsetTop - scroller.clientHeight / 3;
  }

  menu.addEventListener("toggle", showCurrent);
  isBeside.addEventListener("change", settle);
  document.addEventListener("click", ({ target }) => (!menu.contains(target) || target.closest("a")) && settle());
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    settle();
    menu.querySelector("summary").focus();
  });
  settle();
}
