from sitegen.stats.families.beta import Beta
from sitegen.stats.sums import HALF

IS_BARE = True


class Jeffreys(Beta):
    def __str__(self) -> str:
        return "jeffreys"


def jeffreys() -> Jeffreys:
    """Jeffreys's prior for a chance: `beta(1/2, 1/2)`."""
    return Jeffreys(HALF, HALF)
