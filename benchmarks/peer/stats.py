"""The helper that a careful MkDocs user would share between articles: the same figures and tables, as HTML."""

import io
from functools import reduce

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from scipy import special

rcParams["svg.fonttype"] = "none"


def new_axes():
    return Figure(figsize=(7, 4)).subplots()


def finished(axes, x_label, y_label):
    axes.set(xlabel=x_label, ylabel=y_label)
    svg = io.StringIO()
    axes.figure.savefig(svg, format="svg")
    return f"<figure>{svg.getvalue()[svg.getvalue().index('<svg') :]}</figure>"


def figure(curves, x_label, y_label, log=False):
    axes = new_axes()
    for label, (x, y) in curves.items():
        axes.plot(x, y, label=label)
    axes.set_yscale("log" if log else "linear")
    axes.legend()
    return finished(axes, x_label, y_label)


def table(head, rows):
    cells = ["".join(f"<td>{x if isinstance(x, str) else f'{x:.3g}'}</td>" for x in row) for row in [head, *rows]]
    return f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"


def summary(a, b):
    lower, median, upper = special.betaincinv(a, b, [0.025, 0.5, 0.975])
    sd = np.sqrt(a * b / (a + b + 1)) / (a + b)
    return {"mean": a / (a + b), "median": median, "sd": sd, "lower": lower, "upper": upper}


def coin(heads, trials):
    a, b, p = heads + 1, trials - heads + 1, np.linspace(0.001, 0.999, 150)
    density = np.exp(special.xlogy(a - 1, p) + special.xlog1py(b - 1, -p) - special.betaln(a, b))
    before, after = summary(1, 1), summary(a, b)
    curves = {"Prior": (p, np.ones_like(p)), "Posterior": (p, density)}
    rows = [[name, before[name], after[name]] for name in after]
    sentence = f"<p>The numbers are {', '.join(f'{x:.3g}' for x in after.values())}.</p>"
    return figure(curves, "p", "Density") + table(["", "Prior", "Posterior"], rows) + sentence


def game(n):
    p, h = np.arange(1, 6)[:, None] / 6, np.arange(n + 1)
    chance = special.comb(n, h) * p**h * (1 - p) ** (n - h)
    rules = {"Frequency": h / n, "Bayes": (chance * p).sum(0) / chance.sum(0)}
    loss = {name: (chance * (rule - p) ** 2).sum(1) for name, rule in rules.items()}
    curves = {name: (p[:, 0], values) for name, values in loss.items()}
    return figure(curves, "p", "Loss") + table(["p", *loss], zip(p[:, 0], *loss.values(), strict=True))


def streaks(shape):
    n = np.arange(1, 11)
    chances = {"Prior": np.exp(special.betaln(shape + n, shape) - special.betaln(shape, shape)), "Fair coin": 0.5**n}
    curves = {name: (n, values) for name, values in chances.items()}
    return figure(curves, "n", "Chance", log=True) + table(["n", *chances], zip(n, *chances.values(), strict=True))


def dice(count, least):
    chances = reduce(np.convolve, [np.ones(6, int)] * count) / 6**count
    totals = np.arange(count, 6 * count + 1)
    axes = new_axes()
    axes.bar(totals, chances, color=np.where(totals >= least, "C1", "C0"))
    return finished(axes, "total", "Probability") + f"<p>The chance is {chances[totals >= least].sum():.4f}.</p>"


def rate(goals):
    x, curves, summaries = np.linspace(0.01, 8, 150), {}, []
    for name, a, b in [("Prior", 2, 1), ("Posterior", 2 + sum(goals), 1 + len(goals))]:
        curves[name] = x, np.exp(special.xlogy(a - 1, x) - b * x + a * np.log(b) - special.gammaln(a))
        summaries.append([name, a / b, a**0.5 / b, *special.gammaincinv(a, [0.5, 0.025, 0.975]) / b])
    head = ["", "mean", "sd", "median", "lower", "upper"]
    return figure(curves, "rate", "Density") + table(head, summaries) + f"<p>The rate is {a / b:.4f}.</p>"


def averages(mean, seed):
    found = np.random.default_rng(seed).exponential(mean, (10_000, 30)).mean(axis=1)
    axes = new_axes()
    axes.hist(found, bins=40)
    return finished(axes, "average", "Count") + f"<p>Of the averages, {(found > mean + 0.5).mean():.1%} are long.</p>"


def line(ys):
    x, y = np.arange(1, len(ys) + 1), np.array(ys)
    estimates, covariance = np.polyfit(x, y, 1, cov=True)
    errors, df = np.sqrt(np.diag(covariance)), len(x) - 2
    reach = special.stdtrit(df, 0.975) * errors
    p = 2 * special.stdtr(df, -abs(estimates / errors))
    rows = zip(["x", "Intercept"], estimates, errors, estimates - reach, estimates + reach, p, strict=True)
    axes = new_axes()
    axes.plot(x, y, "o", x, np.polyval(estimates, x))
    coefficients = table(["", "estimate", "error", "lower", "upper", "p"], rows)
    return coefficients + finished(axes, "x", "y") + f"<p>The slope is {estimates[0]:.4f}.</p>"
