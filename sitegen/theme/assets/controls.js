// The controls. No number is computed here: every state was built in advance.
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  function control(box) {
    const labels = box.dataset.labels.split("\n");
    const self = { name: box.dataset.name, labels, initial: Number(box.dataset.default) };
    self.words = labels.map((label) => label.replace(/(?<=\d),(?=\d{3})/g, "").replace("−", "-")); // for the address
    self.set = (choice) => {
      self.choice = choice;
      for (const input of all("input, select", box)) {
        if (input.type === "radio") input.checked = Number(input.value) === choice;
        else input.value = choice;
        if (input.type === "range") input.setAttribute("aria-valuetext", labels[choice]);
      }
      for (const shown of all("span", box)) shown.textContent = labels[choice];
    };
    const asked = self.words.indexOf(new URLSearchParams(location.search).get(self.name));
    self.set(asked < 0 ? self.initial : asked);
    box.addEventListener("input", (event) => self.set(Number(event.target.value)));
    box.querySelector("button")?.addEventListener("click", () => {
      self.set((self.choice + 1) % labels.length);
      for (const type of ["input", "change"]) box.parentNode.dispatchEvent(new Event(type));
    });
    return self;
  }

  function panel(fieldset) {
    const controls = new Map(all(".control", fieldset).map(control).map((c) => [c.name, c]));
    const showing = new WeakMap(); // the piece in each element that has been swapped
    let loading;
    const load = () => (loading ??= fetch(fieldset.dataset.states).then((response) => response.json()));
    const pieceOf = (swap, which) =>
      swap.states[swap.on.map((name) => controls.get(name)).reduce((at, c) => at * c.labels.length + c[which], 0)];

    // A piece may hold further swaps, which are filled as soon as it stands in the page.
    function fill(within, shipment, isNew) {
      for (const place of all(`[data-swap^="${fieldset.dataset.panel}."]`, within)) {
        const swap = shipment.swaps[place.dataset.swap.split(".")[1]];
        const piece = pieceOf(swap, "choice");
        const isUpToDate = !isNew && piece === (showing.get(place) ?? pieceOf(swap, "initial"));
        if (isUpToDate || !place.isConnected) continue;
        const open = all("details", place).map((details) => details.open);
        place.innerHTML = swap.pieces[piece].map((chunk) => shipment.chunks[chunk]).join("");
        showing.set(place, piece);
        fill(place, shipment, true);
        all("details", place).forEach((details, n) => (details.open = open[n] ?? details.open));
      }
    }

    async function update() {
      fieldset.querySelector("[role=alert]")?.remove();
      let shipment;
      try {
        shipment = await load();
      } catch {
        loading = null;
        for (const c of controls.values()) c.set(c.showing ?? c.initial);
        fieldset.insertAdjacentHTML("beforeend", '<div role="alert">The other values could not be loaded.</div>');
        return;
      }
      const top = fieldset.getBoundingClientRect().top;
      for (const c of controls.values()) c.showing = c.choice;
      fill(document, shipment, false);
      // The text above may have grown or shrunk; the control stays under the reader's hand.
      if (top < innerHeight) scrollBy(0, fieldset.getBoundingClientRect().top - top);
    }

    function keepInAddress() {
      const address = new URL(location);
      for (const c of controls.values()) {
        if (c.choice === c.initial) address.searchParams.delete(c.name);
        else address.searchParams.set(c.name, c.words[c.choice]);
      }
      history.replaceState(null, "", address);
    }

    fieldset.disabled = false;
    fieldset.addEventListener("change", keepInAddress);
    if (!fieldset.dataset.states) return; // nothing on the page follows these controls
    fieldset.addEventListener("input", update);
    for (const type of ["pointerenter", "focusin"]) fieldset.addEventListener(type, () => load().catch(() => (loading = null)));
    if ([...controls.values()].some((c) => c.choice !== c.initial)) update();
  }

  all("fieldset.controls").forEach(panel);
}
