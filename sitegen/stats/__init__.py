"""Statistics. Nothing here knows about articles or pages.

Numbers       `numbers` has `Approx`, the one kind of number with a bound, and `balls` is its way to python-flint.
              `gamma`, `beta` and `circular` are special functions. `inputs` and `sums` serve everything else.
Beliefs       `priors` builds a `mixture.Prior` out of `parts`. `fitting` and `streaks` stand on their own.
Groups        `contest` and `contrast` compare rates.
Procedures    `estimators` holds the rules for estimating a rate, and `rivals` compares two. `intervals` and `runs`.
Methods       `numerical` works in floats and arrays where there is no closed form. `random` draws.
"""
