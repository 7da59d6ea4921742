"""`crosstab`, `fit` and `compare` as an author writes them. The data are made up."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

DATA = "```{data} d\nfile: d.csv\n```\n\n"


def shoppers(rows=120):
    dice = np.random.default_rng(1)
    age = dice.integers(18, 80, rows)
    shop = np.array(["North", "South", "East"])[np.arange(rows) % 3]
    return pd.DataFrame(
        {
            "shop": shop,
            "age": age,
            "spent": (20 + age / 2 + 9 * (shop == "East") + dice.normal(0, 8, rows)).round(2),
            "visits": dice.poisson(np.exp(age / 40)),
            "member": np.where(dice.random(rows) < age / 100, "yes", "no"),
        }
    ).to_csv(index=False)


CSV = shoppers()
FRAME = pd.read_csv(io.StringIO(CSV))


def files(kind, parameters, prose="", csv=CSV):
    return {"content/a.md": f"{DATA}```{{{kind}}} b\n{parameters}\n```\n\n{prose}\n", "content/d.csv": csv}


def assert_values(site, kind, parameters, expected, csv=CSV):
    prose = "Values: " + " ; ".join(f"{{{{ {expression} | sig(8) }}}}" for expression in expected)
    printed = site.text(files(kind, parameters, prose, csv)).partition("Values: ")[2].split(" ; ")
    powers = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
    found = [float(text.replace(" × 10", "e").translate(powers)) for text in printed]
    assert found == pytest.approx(list(expected.values()), rel=2e-7, abs=0)


@pytest.mark.parametrize(
    ("y", "family", "model"),
    [("spent", "normal", smf.ols), ("visits", "poisson", smf.poisson), ("member", "binomial", smf.logit)],
)
def test_fit_agrees_with_statsmodels(site, y, family, model):
    frame = FRAME.assign(member=(FRAME.member == "yes") * 1)
    options = {} if family == "normal" else {"disp": False, "tol": 1e-12}
    theirs = model(f"{y} ~ np.log(age) + C(shop, Treatment('North'))", frame).fit(**options)
    expected = {
        'b.predict(log_age=log(40), shop="East")': theirs.predict(pd.DataFrame({"age": [40], "shop": "East"}))[0],
        "b.predict(log_age=log(d.age), shop=d.shop)[7]": theirs.predict()[7],
        "b.fitted[3]": theirs.predict()[3],
        "b.residuals[5]": frame[y][5] - theirs.predict()[5],
    }
    for at, name in enumerate(["b.intercept", 'b["shop: East"]', 'b["shop: South"]', "b.log_age"]):
        lower, upper = theirs.conf_int(0.1).iloc[at]
        expected |= {f"{name}.estimate": theirs.params.iloc[at], f"{name}.se": theirs.bse.iloc[at]}
        expected |= {f"{name}.lower": lower, f"{name}.upper": upper, f"{name}.p_value": theirs.pvalues.iloc[at]}
    if family == "normal":
        expected |= {"b.r_squared": theirs.rsquared, "b.sigma": theirs.scale**0.5}
    parameters = f"y: d.{y}\nx: {{log age: log(d.age), shop: d.shop}}\nfamily: {family}\nlevel: 90%"
    assert_values(site, "fit", f"{parameters}\nshow: [coefficients, line, residuals]", expected)


def test_a_fit_without_an_intercept(site):
    theirs = smf.ols("spent ~ 0 + age", FRAME).fit()
    expected = {"b.age.estimate": theirs.params["age"], "b.age.se": theirs.bse["age"], "b.r_squared": theirs.rsquared}
    assert_values(site, "fit", "y: d.spent\nx: d.age\nintercept: false", expected)
    means = {f'b["shop: {shop}"].estimate': mean for shop, mean in FRAME.groupby("shop").spent.mean().items()}
    assert_values(site, "fit", "y: d.spent\nx: d.shop\nintercept: false\nshow: line", means)


def test_counted_trials_fit_as_single_ones_do(site):
    single = pd.DataFrame({"dose": [1] * 5 + [2] * 4 + [4] * 6, "hit": [1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 1, 0]})
    theirs = smf.logit("hit ~ dose", single).fit(disp=False, tol=1e-12)
    expected = {"b.dose.estimate": theirs.params["dose"], "b.dose.se": theirs.bse["dose"]}
    parameters = "y: d.hits\ntrials: d.n\nx: d.dose\nfamily: binomial\nshow: line"
    assert_values(site, "fit", parameters, expected, csv="dose,hits,n\n1,1,5\n2,2,4\n4,5,6\n")


def test_least_squares_on_exact_data_is_exact(site):
    prose = "{{ sum(b.residuals) | fraction }} and {{ sum(b.residuals * d.age) | fraction }}."
    assert site.text(files("fit", "y: d.spent\nx: {age: d.age, old: d.age > 60}\nshow: none", prose)).endswith(
        "0 and 0."
    )


@pytest.mark.parametrize(
    ("y", "x", "words"),
    [
        ("[3, 5, 7, 9]", "[1, 2, 3, 4]", "x 2 0 2 2 undefined"),
        ("[3, 5]", "[1, 2]", "x 2 undefined undefined undefined undefined"),
        ("[4, 4, 4]", "[1, 2, 5]", "x 0 0 0 0 undefined"),
        ("sqrt(2) * column([1, 2, 5])", "[1, 2, 5]", "x 1.41 ≈0 1.41 1.41 not certain"),
    ],
)
def test_every_view_of_a_fit_with_no_scatter(site, y, x, words):
    assert words in site.text(files("fit", f"y: {y}\nx: {{x: {x}}}\nshow: [coefficients, line, residuals]"))


def test_crosstab(site):
    table = pd.crosstab(FRAME.shop, FRAME.member)
    theirs = stats.chi2_contingency(table)
    expected = {
        'b.cell("South", "yes")': table["yes"]["South"],
        'b.expected("East", "no")': theirs.expected_freq[0, 0],
        "b.chi_square": theirs.statistic,
        "b.p_value": theirs.pvalue,
        "b.df": 2,
        "b.total": 120,
    }
    assert_values(site, "crosstab", "data: d\nrows: shop\ncolumns: member", expected)


def test_a_crosstab_adds_up_counts_and_puts_numbers_in_order(site):
    csv = "dose,year,n\n2.5,2027,3\n1,2026,1\n2.5,2026,1\n1,2027,0\n1,2026,3\n"
    parameters = "data: d\nrows: dose\ncolumns: year\ncount: n\nshow: [counts, row_shares, column_shares, heatmap]"
    text = site.text(files("crosstab", parameters, "{{ b.cell(2.5, 2027) }} and {{ b.fisher | fraction }}.", csv))
    assert "year: 2026 year: 2027 Total 1 4 0 4 2.5 1 3 4 Total 5 3 8" in text
    assert "2.5 25.0% 75.0% 4 All 62.5% 37.5% 8" in text
    assert "2.5 20.0% 100.0% 50.0% Cases 5 3 8" in text
    assert "That is rough" in text and text.endswith("3 and 1/7.")


def test_a_large_crosstab_is_folded_for_its_views_only(site):
    text = site.text(files("crosstab", "data: d\nrows: spent\ncolumns: age", "{{ b.df }}."))
    assert f"{FRAME.spent.nunique() - 39} others" in text
    assert text.endswith(f"{(FRAME.spent.nunique() - 1) * (FRAME.age.nunique() - 1):,}.")


MEASURED = "data: d\ncolumns: {group: shop, value: spent}\nbaseline: North"


def test_means_are_compared_by_welch(site):
    east, north = (FRAME.spent[FRAME.shop == shop] for shop in ("East", "North"))
    theirs = stats.ttest_ind(east, north, equal_var=False)
    expected = {
        "b.leader.mean": east.mean(),
        "b.East.sd": east.std(),
        "b.East.count": 40,
        "b.East.lower": stats.ttest_1samp(east, 0).confidence_interval().low,
        "b.East.difference.estimate": east.mean() - north.mean(),
        "b.East.difference.upper": theirs.confidence_interval().high,
        "b.East.difference.p_value": theirs.pvalue,
        "b.split_p_value": stats.chisquare([40] * 3, [60, 30, 30]).pvalue,
    }
    parameters = f"{MEASURED}\nsplit: {{East: 25%, South: 25%, North: 50%}}\nshow: [summary, intervals, difference]"
    assert_values(site, "compare", parameters, expected)
    assert "prior" not in site.html()


def test_a_group_of_one_has_a_mean_and_no_interval(site):
    csv = "shop,spent\nNorth,1\nNorth,3\nEast,7\n"
    text = site.text(files("compare", f"{MEASURED}\nshow: [summary, intervals, difference]", csv=csv))
    assert "East 1 7 undefined 5 undefined undefined undefined" in text


def test_the_summary_of_rates_reads_in_percent_with_the_lift(site):
    groups = "groups:\n  A: {successes: 300, trials: 4000}\n  B: {successes: 380, trials: 4300}"
    parameters = f"{groups}\nbaseline: A\nsplit: [50%, 50%]\nshow: [summary, tests, lift]"
    text = site.text(files("compare", parameters, "Plan {{ sample_size(0.5, 0.75, power=90%) }}."))
    assert "A 1.3% baseline 300 4,000 7.5% 6.7% 8.4%" in text and "B 98.7% +17.8% 380 4,300 8.9%" in text
    assert "do not fit the planned split (p = 0.000991)" in text and "0.0264" in text and text.endswith("Plan 77.")


def test_rare_rates_keep_their_digits(site):
    groups = "groups:\n  A: {successes: 20, trials: 1000000}\n  B: {successes: 0, trials: 0}"
    assert "0.0021% 0.0013% 0.0031%" in site.text(files("compare", groups))


BAD = "shop,age,spent\nNorth,20,1\nSouth,30,2\nNorth,n/a,\n,50,-4\nSouth,61,3\n"


@pytest.mark.parametrize(
    ("kind", "parameters", "words"),
    [
        ("fit", "y: d.spent\nx: {}", "d.csv:4"),
        ("fit", "y: [1, 2, 4, 3, 7]\nx: {age: d.age}", "d.csv:4"),
        ("fit", "y: [1, 2, 4, 3, 7]\nx: {shop: d.shop}", "d.csv:5"),
        ("fit", "y: [1, 2, 4]\nx: {a: [1, 2]}", "2 items, and `y` has 3"),
        ("fit", "y: [1, 2]\nx: {a: [1, 2], b: [5, 1]}", "3 coefficients need"),
        ("fit", "y: [1, 2, 4]\nx: {intercept: [1, 2, 3]}", "its intercept already"),
        ("fit", "y: [1, 2, 0]\nx: {a: [1, 2, 3]}\nfamily: binomial", "item 2: a 0 or a 1"),
        ("fit", "y: [1, 2.5, 0]\nx: {a: [1, 2, 3]}\nfamily: poisson", "item 2: a count"),
        ("fit", "y: [0, 0, 1]\nx: {a: [1, 2, 3]}\nfamily: binomial", "separated by `a`"),
        ("fit", "y: [1, 2, 4]\nx: {a: [1, 2, 3]}\n```\n\n{{ b.predict(c=1) }}\n\n```", "`c` is not in"),
        ("fit", "y: [1, 2, 4]\nx: {a: [1, 2, 3]}\n```\n\n{{ b.predict() }}\n\n```", "also needs `a`"),
        ("fit", "y: [1, 2, 4, 3, 7]\nx: [d.age, d.spent]", "give each column a name"),
        ("crosstab", "data: d\nrows: shop\ncolumns: age", "d.csv:5"),
        ("crosstab", "data: d\nrows: shops\ncolumns: age", "did you mean `shop`"),
        ("compare", MEASURED, "d.csv:5"),
        ("compare", "data: d\ncolumns: {group: shop}", "`successes` for a rate"),
    ],
)
def test_mistakes(site, kind, parameters, words):
    assert words in site.problems(files(kind, parameters, csv=BAD))


@pytest.mark.parametrize(
    ("split", "words"),
    [
        ("[50%, 25%, 25%]", "name each share"),
        ("[50%, 50%]", "2 shares for 3 groups"),
        ("{North: 50%, South: 20%, East: 20%}", "add up to 90.0%"),
        ("{North: 50%, South: 50%}", "`East` has no share"),
    ],
)
def test_a_split_is_never_guessed(site, split, words):
    assert words in site.problems(files("compare", f"{MEASURED}\nsplit: {split}"))


def test_a_fit_has_the_statistics_of_a_textbook(site):
    table = shoppers()
    fit = "```{fit} m\ny: d.spent\nx: {age: d.age, shop: d.shop}\nshow: none\n```\n\n"
    asked = "{{ m.f_statistic | sig(8) }} {{ log(m.f_p_value) | sig(8) }} {{ m.age.statistic | sig(8) }} {{ m.age.df }}"
    text = site.text({"content/a.md": DATA + fit + asked, "content/d.csv": table})
    oracle = smf.ols("spent ~ age + shop", pd.read_csv(io.StringIO(table))).fit()
    expected = [oracle.fvalue, np.log(oracle.f_pvalue), oracle.tvalues["age"], oracle.df_resid]
    assert [float(word) for word in text.replace("−", "-").split()[-4:]] == pytest.approx(expected)
