// The controls. No number is computed here: every state was built in advance.
{
  function control(box) {
    const labels = box.dataset.labels.split("\n");
    const self = { name: box.dataset.name, labels, initial: Number(box.dataset.default) };
    self.words = labels.map((label) => label.replace(/(\d),(?=\d{3})/g, "$1").replace("−", "-")); // for the address
    self.set = (choice) => {
      self.choice = choice;
      for (const input of all("input, select", box)) {
        if (input.type === "radio") input.checked = Number(input.value) === choice;
        else input.value = choice;
        if (input.type === "range") input.setAttribute("aria-valuetext", labels[choice]);
      }
      for (const shown of all("span", box)) shown.textContent = labels[choice];
    };
    self.followAddress = () => {
      const asked = self.words.indexOf(new URLSearchParams(location.search).get(self.name));
      self.set(asked < 0 ? self.initial : asked);
    };
    self.showing = self.initial; // the choice that the page's numbers stand for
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
    const isUpToDate = () => [...controls.values()].every((c) => c.choice === c.showing);
    const notice = fieldset.appendChild(element("div", { className: "notice", role: "status" }));
    let loading;
    let shipment;
    const placesIn = (within) => all(`[data-swap^="${fieldset.dataset.panel}."]`, within);
    const pieceOf = (swap, which) =>
      swap.states[swap.on.map((name) => controls.get(name)).reduce((at, c) => at * c.labels.length + c[which], 0)];

    // A piece may hold further swaps, which are filled as soon as it stands in the page.
    function fill(within, isNew) {
      for (const place of placesIn(within)) {
        const swap = shipment.swaps[place.dataset.swap.split(".")[1]];
        const piece = pieceOf(swap, "choice");
        const isRight = !isNew && piece === (showing.get(place) ?? pieceOf(swap, "initial"));
        if (isRight || !place.isConnected) continue;
        const open = all("details", place).map((details) => details.open);
        place.innerHTML = swap.pieces[piece].map((chunk) => shipment.chunks[chunk]).join("");
        showing.set(place, piece);
        fill(place, true);
        all("details", place).forEach((details, n) => (details.open = open[n] ?? details.open));
      }
    }

    function load() {
      loading ??= fetch(fieldset.dataset.states)
        .then((response) => response.json())
        .then((states) => (shipment = states), () => (loading = null));
      return loading;
    }

    // Until the states are here, what follows the controls is out of date and must look it.
    function showWaiting(isWaiting) {
      notice.textContent = isWaiting ? fieldset.dataset.loading : "";
      for (const place of [fieldset, ...placesIn(document)]) place.ariaBusy = isWaiting ? "true" : null;
    }

    function giveUp() {
      for (const c of controls.values()) c.set(c.showing);
      keepInAddress();
      notice.textContent = fieldset.dataset.failed;
    }

    async function update() {
      if (!fieldset.dataset.states || isUpToDate()) return; // without states, nothing follows these controls
      if (!shipment) {
        showWaiting(true);
        await load();
        showWaiting(false);
        if (!shipment) return giveUp();
      }
      const top = fieldset.getBoundingClientRect().top;
      for (const c of controls.values()) c.showing = c.choice;
      fill(document, false);
      // The text above may have grown or shrunk; the control stays under the reader's hand.
      if (top < innerHeight) scrollBy(0, fieldset.getBoundingClientRect().top - top);
      document.dispatchEvent(new Event("swapped"));
    }

    function followAddress() {
      for (const c of controls.values()) c.followAddress();
      update();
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
    fieldset.addEventListener("input", update);
    for (const type of ["pointerenter", "focusin"]) fieldset.addEventListener(type, () => fieldset.dataset.states && load());
    addEventListener("popstate", followAddress);
    // On the way back to a page, a browser may put its own memory of the inputs in their place.
    addEventListener("pageshow", () => controls.forEach((c) => c.set(c.choice)));
    followAddress();
  }

  all("fieldset.controls").forEach(panel);
}
