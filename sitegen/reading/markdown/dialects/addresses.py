"""The tags with which Jekyll and Hugo write an address of the site."""

import re

_QUOTED = r"""["']?([^\s"'{}|]+)["']?"""
_PLAIN_FORMS = (
    (r"\{\{ *site\.(?:base_?url|url|github\.url) *\}\}/?", "/"),
    (rf"\{{\{{ *{_QUOTED} *\| *(?:relative_url|absolute_url|prepend: *site\.\w+)[^{{}}]*\}}\}}", r"/\1"),
    (rf"^/*\{{%-? *post_url +{_QUOTED} *-?%\}}", r"\1"),
    (rf"\{{%-? *link +{_QUOTED} *-?%\}}", r"/\1"),
    (rf"\{{\{{[<%] *(?:rel)?ref +{_QUOTED} *[>%]\}}\}}", r"\1"),
    (r"\{\{< *blogdown/postref *>\}\}", ""),
)


def plain_address(written: str) -> str:
    address = written
    for pattern, plain in _PLAIN_FORMS:
        address = re.sub(pattern, plain, address)
    return address if address == written else re.sub("^/+", "/", address)
