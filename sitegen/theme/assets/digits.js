// A number's title has more of its digits. A pointer shows that by itself; a finger needs this bubble.
{
  let bubble;
  const close = () => bubble?.remove();

  function open(number) {
    bubble = document.body.appendChild(element("div", { className: "fuller", role: "status", textContent: number.title }));
    const box = number.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - bubble.offsetWidth - 8;
    bubble.style.top = `${scrollY + box.top - bubble.offsetHeight - 4}px`;
    bubble.style.left = `${scrollX + Math.max(8, Math.min(box.left, furthest))}px`;
  }

  document.addEventListener("click", ({ target }) => {
    close();
    const number = target.closest(".number[title]");
    if (number) open(number);
  });
  // It must not outlast its number, or stay behind when that moves.
  document.addEventListener("swapped", close);
  document.addEventListener("scroll", ({ target }) => target !== document && close(), { capture: true, passive: true });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("resize", close);
}
