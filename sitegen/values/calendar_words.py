"""The names of months, weekdays and time zones."""

from collections.abc import Iterable

_MONTHS = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januar februar marts april maj juni juli augusti september oktober november desember",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "mandag tirsdag onsdag torsdag fredag lørdag søndag",
    "måndag tisdag onsdag torsdag fredag lördag söndag",
)


def _numbered(languages: Iterable[str]) -> dict[str, int]:
    """Each name, and each short form that can stand for only one."""
    meanings: dict[str, set[int]] = {}
    for names in languages:
        for number, name in enumerate(names.split(), 1):
            for form in (name, name[:3], name[:4], name[:5]):
                meanings.setdefault(form, set()).add(number)
    return {form: min(numbers) for form, numbers in meanings.items() if len(numbers) == 1}


MONTHS = _numbered(_MONTHS) | {"mrz": 3, "mrt": 3, "jänner": 1, "jän": 1}
WEEKDAYS = _numbered(_WEEKDAYS)

# Hours ahead of UTC. Names that stand for several zones, such as IST and CST, are not here.
ZONES = {
    **dict.fromkeys(["z", "ut", "utc", "gmt", "wet"], 0),
    "west": 1,
    "bst": 1,
    "cet": 1,
    "mez": 1,
    "cest": 2,
    "mesz": 2,
    "eet": 2,
    "eest": 3,
    "msk": 3,
    "edt": -4,
    "est": -5,
    "cdt": -5,
    "mdt": -6,
    "mst": -7,
    "pdt": -7,
    "pst": -8,
    "jst": 9,
    "kst": 9,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
}
