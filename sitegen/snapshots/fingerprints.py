"""Any number of values in one short entry, which moves if one of them does, and not with a machine's last digits.

What is exact goes into a digest. Rounded floats cannot, since noise would tip one of them now and then. They are
added up, each times a weight that its position decides, and that sum is compared within a tolerance.
"""

import math
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

FINGERPRINT = re.compile(r"#(\w+)(?: (-?\d{1,20}\.\d{1,20})±(\de[-+]\d\d))?")
NOISE = 1e-9  # allowed in each term


def short_digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


class Fingerprint(NamedTuple):
    digest: str
    sum: float = 0
    tolerance: float = 0

    def __str__(self) -> str:
        return f"#{self.digest} {self.sum:.10f}±{self.tolerance:.0e}" if self.tolerance else f"#{self.digest}"

    @staticmethod
    def parse(entry: str) -> "Fingerprint":
        match = FINGERPRINT.fullmatch(entry)
        assert match
        return Fingerprint(match[1], float(match[2] or 0), float(match[3] or 0))

    @staticmethod
    def of(texts: Sequence[str], terms: Sequence[float], noise: float | None = None) -> "Fingerprint":
        """`noise` is that of all the terms together. The weights have either sign, so it grows as a square root."""
        digest = short_digest("\0".join([*texts, str(len(terms))]))
        if not len(terms):
            return Fingerprint(digest)
        if noise is None:
            noise = NOISE * math.sqrt(len(terms))
        return Fingerprint(digest, _weighted_sum(terms), 3 * noise)

    def agrees_with(self, other: "Fingerprint") -> bool:
        return self.digest == other.digest and abs(self.sum - other.sum) <= max(self.tolerance, other.tolerance)


def _weighted_sum(terms: Sequence[float]) -> float:
    """The weights lie between 1 and 2 in size, and are scrambled so that no pattern of changes cancels."""
    import numpy as np

    mixed = np.arange(1, len(terms) + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    shares = (mixed >> np.uint64(32)) / 2**31 - 1
    return math.fsum((shares + np.copysign(1, shares)) * np.asarray(terms))
