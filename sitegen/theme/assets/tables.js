// A click on a heading sorts a long table: one way, the other way, then back to the author's order.
{
  const words = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });

  // A column whose text does not give its order away, such as fractions or months, brings its ranks along.
  function keysOf(heading, rows) {
    if (heading.dataset.ranks) return heading.dataset.ranks.split(",").map((rank) => (rank ? Number(rank) : null));
    const texts = rows.map((row) => row.cells[heading.cellIndex].textContent);
    if (!heading.matches(".right")) return texts.map((text) => text || null);
    return texts.map((text) => {
      const size = parseFloat(text.replace(/[^\d.]/g, ""));
      return Number.isNaN(size) ? null : text.startsWith("−") ? -size : size;
    });
  }

  function sort(table, heading, rows) {
    const ways = heading.matches(".right") ? ["descending", "ascending"] : ["ascending", "descending"];
    const way = ways[ways.indexOf(heading.getAttribute("aria-sort")) + 1];
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    const order = [...rows.keys()];
    if (way) {
      heading.setAttribute("aria-sort", way);
      const keys = keysOf(heading, rows);
      const sign = way === "ascending" ? 1 : -1;
      order.sort((i, j) => {
        const [a, b] = [keys[i], keys[j]];
        if (a === null || b === null) return (a === null) - (b === null);
        return sign * (typeof a === "string" ? words.compare(a, b) : a - b);
      });
    }
    const body = table.tBodies[0];
    body.replaceChildren();
    for (const i of order) body.append(rows[i]);
    table.parentNode.scrollTop = 0;
  }

  function offerSorting() {
    for (const table of document.querySelectorAll(".long > table:not(.sortable)")) {
      table.classList.add("sortable");
      const rows = [...table.tBodies[0].rows];
      for (const heading of table.tHead.querySelectorAll("th")) {
        const button = Object.assign(document.createElement("button"), { type: "button", className: "sort" });
        button.append(...heading.childNodes);
        button.addEventListener("click", () => sort(table, heading, rows));
        heading.append(button);
      }
    }
  }

  // Paper cannot scroll, so a table that is too wide for it is printed smaller.
  function fitToPaper() {
    const paperWidth = 52; // in ems of a printed table, on A4
    for (const table of document.querySelectorAll(".scroll > table")) {
      table.style.width = "min-content";
      const width = table.offsetWidth / parseFloat(getComputedStyle(table).fontSize);
      table.style.width = "";
      table.style.setProperty("--to-fit-paper", Math.min(1, paperWidth / width));
    }
  }

  addEventListener("beforeprint", fitToPaper);
  offerSorting();
  const swaps = new MutationObserver(offerSorting); // a control puts a new table in the old one's place
  for (const place of document.querySelectorAll("div[data-swap]")) swaps.observe(place, { childList: true, subtree: true });
}
