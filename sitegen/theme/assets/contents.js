// The table of contents shows which section is being read.
{
  const links = all('.contents a[href^="#"]');
  addEventListener("scroll", () => {
    const current = links.findLast((link) => byFragment(link.hash)?.getBoundingClientRect().top < innerHeight / 3);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  }, { passive: true });
}
