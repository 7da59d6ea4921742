// Shows what a chart reads where the reader points.
{
  // A chart lists what each of its marks reads, with the point or the box that it takes up.
  const readingsByChart = new WeakMap();
  function readingsOf(chart) {
    if (!readingsByChart.has(chart)) {
      readingsByChart.set(chart, all("[data-readings]", chart).flatMap((mark) => {
        const [[title, ...headings], ...rows] = mark.dataset.readings.split("\n").map((line) => line.split("\t"));
        const shift = mark.parentNode.transform.baseVal[0]?.matrix.f ?? 0; // of a chart below another
        return rows.map(([place, ...texts]) => {
          const [left, top, right = left, bottom = top] = place.split(" ").map(Number);
          return { mark, title, headings, texts, left, right, top: top + shift, bottom: bottom + shift };
        });
      }));
    }
    return readingsByChart.get(chart);
  }

  // The nearest reading, and those of other marks in the same place. A point wins over the box that it lies in.
  function readingsAt(chart, x, y) {
    const distance = ({ left, top, right, bottom }) =>
      Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0)) + (right > left || bottom > top ? 6 : 0);
    const near = readingsOf(chart).filter((reading) => distance(reading) < 60);
    const [nearest, ...others] = near.sort((a, b) => distance(a) - distance(b));
    const coincides = (other) => other.mark !== nearest.mark &&
      ["left", "top", "right", "bottom"].every((side) => Math.abs(other[side] - nearest[side]) <= 1);
    return nearest ? [nearest, ...others.filter(coincides).slice(0, 3)] : [];
  }

  function linesOf({ mark, title, headings, texts }) {
    const lines = texts.map((text, i) => [headings[i], text]).filter(([, text]) => text).map((words) => {
      const line = element("div");
      line.append(...words.filter(Boolean).map((textContent) => element("span", { textContent })));
      return line;
    });
    const name = element("b", { textContent: title });
    name.style.color = getComputedStyle(mark).color;
    return title ? [name, ...lines] : lines;
  }

  function pointAtChart(event) {
    for (const old of all(".reading, .pointed")) old.remove();
    const chart = event.target.closest?.("svg.chart");
    if (!chart) return;
    const frame = chart.getBoundingClientRect();
    const scale = frame.width / chart.viewBox.baseVal.width;
    const found = readingsAt(chart, (event.clientX - frame.left) / scale, (event.clientY - frame.top) / scale);
    if (!found.length) return;
    const { left, top, right, bottom } = found[0];
    const across = (x) => scrollX + frame.left + x * scale;
    const down = (y) => scrollY + frame.top + y * scale;
    const place = (box, lengths) => Object.entries(lengths).forEach(([name, length]) => (box.style[name] = `${length}px`));

    const isBox = right > left && bottom > top;
    const air = isBox ? 1 : 6;
    const ring = document.body.appendChild(element("div", { className: isBox ? "pointed wide" : "pointed" }));
    place(ring, { left: across(left) - air, top: down(top) - air });
    place(ring, { width: (right - left) * scale + 2 * air, height: (bottom - top) * scale + 2 * air });

    const tip = document.body.appendChild(element("div", { className: "reading", role: "status" }));
    tip.append(...found.flatMap(linesOf));
    const furthest = scrollX + document.documentElement.clientWidth - tip.offsetWidth - 8;
    const above = Math.max(down(top), event.pageY - 60) - tip.offsetHeight - 12;
    place(tip, {
      left: Math.max(scrollX + 8, Math.min(across((left + right) / 2) - tip.offsetWidth / 2, furthest)),
      top: above < scrollY ? event.pageY + 24 : above,
    });
  }

  for (const type of ["pointermove", "pointerdown", "input"]) document.addEventListener(type, pointAtChart, { passive: true });
  document.addEventListener("keydown", (event) => event.key === "Escape" && pointAtChart(event));
}
