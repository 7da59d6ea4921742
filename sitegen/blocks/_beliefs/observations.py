"""The ways to write down successes and failures, shared by every kind that takes data."""

from typing import Annotated

from sitegen.blocks import Count, Mistake, Outcomes, Parameters
from sitegen.values.cells import CellText, TrueLetter

_YES = {"1", "h", "head", "heads", "s", "success", "t", "true", "y", "yes", "w", "win", "hit"}
_NO = {"0", "tail", "tails", "f", "failure", "false", "n", "no", "l", "loss", "miss"}


class Observations(Parameters):
    successes: Annotated[Count | None, "How many trials succeeded."] = None
    trials: Annotated[Count | None, "How many trials there were."] = None
    failures: Annotated[Count | None, "How many trials failed, instead of `trials`."] = None
    sequence: Annotated[Outcomes | None, "The trials in order (`HHTH`, `0110`, a list or a column)."] = None

    def counts(self) -> tuple[int, int]:
        """Successes and failures. No data means no trials."""
        successes, trials, failures = self.successes, self.trials, self.failures
        if self.sequence is not None:
            if (successes, trials, failures) != (None, None, None):
                raise Mistake("give either a `sequence` or counts, not both", parameter="sequence")
            return sum(self.sequence), len(self.sequence) - sum(self.sequence)
        if successes is None:
            if trials or failures is not None:
                raise Mistake("`successes` is missing")
            return 0, 0
        if trials is None:
            if failures is None:
                raise Mistake("`successes` needs `trials` or `failures` beside it", parameter="successes")
            return successes, failures
        if successes > trials:
            raise Mistake(f"{successes} successes cannot come from {trials} trials", parameter="successes")
        if failures not in (None, trials - successes):
            raise Mistake(f"{successes} successes and {failures} failures are not {trials} trials", parameter="trials")
        return successes, trials - successes


def outcomes(entries: "list[object] | tuple[object, ...]") -> Outcomes:
    """Read each entry as a yes or a no."""
    words = {entry: str(entry).strip().lower() for entry in set(entries)}
    letters = set(words.values())
    if {"h", "t", "f"} <= letters:
        raise Mistake("these outcomes mix H, T and F; write either H and T, or T and F")
    is_true = "f" in letters or any(isinstance(entry, TrueLetter) for entry in words)
    yes = _YES if is_true else _YES - {"t"}  # tails
    for entry in entries:
        if words[entry] not in _YES and words[entry] not in _NO:
            if isinstance(entry, CellText):
                raise entry.is_not("a yes or a no")
            raise Mistake(f"`{entry}` is not a trial's outcome; write H or T, 1 or 0, yes or no")
    return Outcomes(words[entry] in yes for entry in entries)
