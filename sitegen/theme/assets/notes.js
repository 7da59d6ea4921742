// A note stands beside or just below its mark, so the page moves no more than it must, and keeps the mark in view.
document.addEventListener("click", (event) => {
  const mark = event.target.closest(".note-mark a");
  const note = mark && byFragment(mark.hash);
  if (!note?.matches(".sidenote") || !isPlainClick(event)) return;
  const line = mark.getBoundingClientRect();
  const { top, bottom } = note.getBoundingClientRect();
  if (Math.abs(top - line.top) > innerHeight / 2) return; // a later mark of the same note
  const air = 24;
  const place = scrollY + Math.max(0, Math.min(bottom + air - innerHeight, line.top - air));
  event.preventDefault();
  location.replace(mark.hash); // which makes the note the :target
  scrollTo(scrollX, place);
});
