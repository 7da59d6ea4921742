// The switch between light and dark.
for (const button of all(".switch-scheme")) {
  const root = document.documentElement;
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = (root.dataset.scheme || system) === "dark" ? "light" : "dark";
    root.dataset.scheme = other === system ? "" : other; // switching back follows the system again
    try {
      localStorage.setItem("scheme", root.dataset.scheme);
    } catch {} // the choice then lasts for this page
  });
}
