"""Learning from data: a prior times a likelihood, scaled to 1.

`trials` updates a belief about a chance. `methods.infer` takes any priors and any `model`, and answers by `conjugate`
formulas, by `enumerated` cases, or else by `integrated` ones. That last finds the `humps` of a `terrain`, whose
unknowns are measured by `gauges`, and covers it with `panels`; its answers are a `marginal` and a `predicted` value.
"""
