"""The words by which people mark the rows of a file that are not data."""

import re


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_TOTAL = r"""(?:sub|sous|grand|grande|overall)?[-\ ]?tota(?:l|ls|le|li|les|is|lt|al|ux)
    | sums? | summ[ae] | summen | suma | somm[ae] | soma | (?:zwischen|end)summe | (?:del|total)summ?a?
    | (?:ins)?gesamt(?:ergebnis|summe|betrag)? | (?:teil)?ergebnis | zusammen | (?:eind|sub)totaal
    | i\ ?alt | sammenlagt | samtals | yhteensä | kokku | razem | ogółem | łącznie | celkem | spolu | összesen
    | ukupno | skupaj | (?:genel\ |ara\ )?toplam | jumlah | tổng(?:\ cộng)? | σύνολο
    | итого? | всего | сумма | разом | всього | общо | المجموع | الإجمالي | סה"כ | कुल | รวม"""
_EASTERN_TOTAL = "[合总總小総共累][计計] | 汇总 | 集計 | 합계 | 총계 | 소계"
_MEAN = r"""averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde?|gj?ennomsnitt|gennemsnit
    |snitt|medel(?:värde)?|keskiarvo|średnia|průměr|среднее|平均值?|평균"""
_STATISTICS = {
    "mean": _MEAN,
    "sum or mean": "all|overall|ytd|ensemble",
    "median": "mediana?|médiane",
    "least": "min|minimum|lowest",
    "greatest": "max|maximum|highest",
    "count": "count|n|anzahl",
    "sd": r"std|st[d.]*\ ?dev|sd|standard\ deviation",
    "variance": "variance",
}
_OTHER_SUMMARY = "|".join(_STATISTICS.values())
_QUALIFIER = r"(?:\ (?:g[eé]n[eé]ral|geral|generale|complessivo))? \.? (?:\ ?\(.*\))?"

# The first two match a whole label, and the third a word at either end of one: `North Total`, `Sum of sales`.
TOTAL = _any_case(rf"\W* (?:{_TOTAL}|{_EASTERN_TOTAL}) {_QUALIFIER} \W*")
OTHER_SUMMARY = _any_case(rf"\W* (?:(?:grand|overall|class)\ )? (?:{_OTHER_SUMMARY}) {_QUALIFIER} \W*")
_AFFIX = rf"{_TOTAL}|average|mean|mittelwert|moyenne|promedio"
WITH_SUMMARY_WORD = _any_case(
    rf"^\W* (?:{_AFFIX}|all)\b (?:\W+(?:of|for|de|für)\b)? | \b(?:{_AFFIX}|count) (?:\ ?\(.*\))? \W*$"
    rf"| {_EASTERN_TOTAL}"
)

SUBTOTAL = _any_case("sub|zwischen|sous")
# What may stand beside the word without making a name of it.
FILLER = _any_case(
    r"""\b(?:for|of|the|all|per|by|across|amount|net|gross|due|company|revenue|sales|costs?|spend|expenses|income
    |year|month|week|period|q\d|\d{4}(?:-\d\d)*)\b"""
)
STATISTICS = {name: _any_case(rf"\b(?:{words})\b") for name, words in _STATISTICS.items()}

COMMENT = _any_case(r"\#(?:[ \#]|$) | //\  | ``` | :?[-=_*]{3,}:?$")
NOTE = _any_case(
    r"""(?:(?:data\ )?sources?|(?:foot)?notes?|n\.?b\.?|key|legend|disclaimer|quellen?|hinweise?|anmerkung(?:en)?|stand
    |kilde|källa|lähde|fuentes?|fontes?|notas?|bron|źródło|zdroj|источник|примечание
    |注|出典|来源|资料来源)\ ?(?:\d\ ?)?[:：]
    | © | \(c\)\ | copyright\ """
)
# What programs print under a table, or between its pages.
PRINTOUT = _any_case(
    r"""\(? [\d,.]+ \ (?:rows?|records?|results?|items?|entries|lines|zeilen|datensätze|lignes|filas|registros)
        (?:\(s\))? (?:\ (?:selected|affected|returned|found|exported|fetched|retrieved|in\ (?:set|total))\b.*|\W*)$
    | (?:page|seite|página|side|sida)\ \d+ \ ?(?:of|von|sur|de|av|/)\ ?\d+$
    | \W* end\ of\ (?:report|file|data|list|export|table) | (?:rows?|records?)(?:\ count)?\ ?[:=]\ ?\d
    | (?:total|number\ of)\ (?:rows|records)\ ?[:=]\ ?\d | (?:completion\ time|elapsed|applied\ filters):"""
)
# These begin a remark, but might begin a name too.
REMARK = _any_case(
    r"""[*†‡¹²³]+(?:\ \w|\w+\ \w) | [\[(]?(?:\d|[a-z])[\])]\ \w+\ \w | (?:strictly\ )?confidential\b
    | (?:foot)?notes?$ | sources?$
    | (?:(?:report|data)\ )?
      (?:generated|exported|downloaded|printed|created|prepared|extracted|retrieved|produced|run(?=\ (?:on|at|by)\b|:)
        |(?:last\ )?updated|erstellt|exportiert|généré|generado)
      (?:$|\ ?:|\ (?:on|at|by|from|with|am|von|le|el)\b|\ \d)"""
)
# The first cell of a line of particulars, such as `Account,4411`.
PARTICULAR = _any_case(
    r""".*[:：] | (?:report|account|export|file|project|survey|customer|client|company)
        (?:\ (?:name|number|no\.?|id|type|date|title|period|holder))?
    | title|period|currency|units?|author|owner|user|by|from|to|version|filters?|source|time\ ?zone|iban|konto|zeitraum
    | (?:start|end|run|print)\ date|date(?:\ range)?|(?:opening|closing|available|current)\ balance
    | (?:generated|exported|downloaded|printed|created|prepared|(?:last\ )?updated)(?:\ (?:on|at|by|date))?"""
)
# What a single column of text is most often called.
COLUMN_NAME = _any_case(
    r"""(?:\w+[\ _])? (?:name|e-?mail|address|id|code|answer|response|comment|category|status)s?
    | (?:customer|client|product|item|student|participant|employee|region|team|title|word|choice|result|outcome)s?
    | city|country|company|colou?r|nom|nombre|nome|naam|navn|namn"""
)
INSTEAD_OF_A_VALUE = _any_case(
    r"""^\W*\d | ^(?:about|approx|ca|over|under)\b
    | \b(?:closed|absent|ill|sick|unknown|pending|missing|tb[acd]|not|no|nil
    |free|void|cancell?ed|withheld|suppressed|error|failed|skipped|dn[fs]|trace|x+)\b"""
)
UNIT = _any_case(
    r"""[(\[].*[)\]] | in\ .* | .*[%°$€£¥²³µ].* | \w{1,5}/\w{1,5} | [ymdhs]{2,4}(?:\W[ymdhs]{2,4})+ | [kmcn]?[gmlsvawj]
    | [kmg]?wh? | [hk]?pa | k?hz | h|hrs?|hours?|min|minutes?|sec|seconds?|days?|years?
    | t|tonnes?|tons?|lbs?|oz|ft|in|mi|mph
    | ppm|ppb|psi|bar|k?cal|deg\w*|pcs|units?|count|number|n|persons?|people|percent|index|thousands?|millions?|'?000s?
    | usd|eur|gbp|chf|jpy|nok|sek|dkk|cad|aud|dollars|euros?"""
)
