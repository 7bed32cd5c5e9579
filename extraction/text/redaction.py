"""Takes credentials out of a text. RE2 keeps every search linear."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from itertools import chain, repeat
from typing import Any

import re2

from domain.core.digests import digest

_DETECTORS = {
    "aws": "AWSKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
}
"""Those of detect-secrets that match a token alone. Its others match addresses, ids or lines."""
_LACKING = (
    r"syn_[0-9a-f]{64}",  # Our own
    r"sk-[\w-]*[A-Za-z0-9]{20}|sk-(?:ant|proj|svcacct|admin)-[\w-]{20}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{24}",
    r"gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}",
    r"xox[abeprs]-[A-Za-z0-9-]{10}|xapp-\d-[A-Za-z0-9-]{10}",
    r"AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}",
    r"(?:hf|npm|gsk|r8|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|sbp|ntn|secret|glsa|rubygems|pscale_tkn"
    r"|nfp|rnd|lsv2_[ps][tk])_[A-Za-z0-9]{28}",
    r"(?:xai|pplx|tvly|tvly-dev|PMAK|pul|xkeysib)-[A-Za-z0-9]{24}",
    r"(?:nvapi-|dckr_pat_|figd_|sntry[su]_|glc_|pcsk_|sb_secret_|tskey-[a-z]+-|hv[sb]\.|sq0atp-"
    r"|dp\.[ps]t\.|ATATT3|AKCp)[\w-]{22}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{58}|dapi[0-9a-f]{32}|SK[0-9a-f]{32}|key-[0-9a-f]{32}",
    r"pypi-AgE[\w-]{30}|SG\.[\w-]{16,}\.[\w-]{16}|\d{8,10}:AA[\w-]{33}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.",  # JSON Web Token
)
_ENDING = re.compile(r"(?:,\d+)?\}\(\?!\\w\)$")
"""RE2 can't look ahead, and a match is extended to the end of its word anyway."""
_LONG_RUN = re2.compile(r"[\w.:-]{15}")

REDACTED = "[REDACTED]"

_WORTH_A_LOOK = re2.compile(
    r"(?i)pass[wp]|pwd|secret|token|credential|key|bearer|authorization|curl|mysql|://|[\w.:-]{15}"
)
_WELL_FORMED = re.compile(r"[^\ud800-\udfff]+")
_SHORTEST_TOKEN = 12
_MOST_BLANKED = 200
"""Each takes a pass over the text."""
_PRIVATE_KEY = re2.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    # A block that was cut off ends with its last line of Base64.
    r"(?:(?:[^-]|-[^-])*-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})*)"
)
# In each of these, the first group stays and the second is the secret.
_WEBHOOK = re2.compile(r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]{20,})")
_SIGNATURE = re2.compile(r"([?&](?:sig|X-(?:Amz|Goog)-Signature)=)([\w%+/=-]{32,})")
_IN_COMMAND = re2.compile(
    r"(\bcurl\b[^\n]*? (?:-u|--user)[ =][\"']?[^\s:]+:|\bmysql\w*\b[^\n]*? -p|--password )"
    r"([^\s\"'-][^\s\"']{5,})"
)
_IN_URL = re2.compile(r"(://[^\s:/@\[\]]*:)([^\s/?#\"'<>]+)@")
_AUTHORIZATION = re2.compile(
    r"(?i)(\bbearer[ \t]+|\bauthorization[\"']?[ \t]*[:=][ \t]*[\"']?(?:basic|token)[ \t]+)"
    r"([\w.~+/-]{11,}[\w~+/-]=*)"
)
_SECRET_NAME = re2.compile(
    r"(?i)(?:password|passwd|passphrase|pwd|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|auth|signing|encryption)[ _-]?key)"
    r"(?:[\"'`]?\]?[ \t]*(?:=>|:=|[:=])[ \t]*|[ \t]+(?:is:?[ \t]+)?)"
)
# Python's engine, because RE2 would encode the whole text anew for each name. It can't backtrack.
_VALUE = re.compile(
    r"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote)).){1,4096}+)(?P=quote)"""
    r"""|(?P<bare>(?:(?![&;,][A-Za-z_]{1,40}=)[^\s"'`]){1,4096}+)"""
)
_HOUSEHOLD = re.compile(
    r"(?i)\b(?:wi-?fi|wlan|wireless|hotspot|guest|door|gate|lock|safe|alarm|garage|locker|zoom"
    r"|meeting|club|game)\b[^\n.=]{0,24}\Z"
)
"""Before "password", these make it one that people tell each other, and want to be told."""
_AFTER_HOUSEHOLD = 40
_MOST_NAMES_IN_A_VALUE = 16
"""Each name starts a value of its own, so a text of nothing else would be read over and over."""
_REFERENCE = re2.compile(
    r"(?i)[$%]\{?[a-z_]+\}?%?|[<{\[].*[>}\]]|[*x.•]+|your[_ -].*|[\w.]+[(\[].*|\w+://.*|[/~]\w*/.*"
    r"|[a-z_]+(?:\.[a-z_]+)+|\{[a-z_]+\}.*"
)
_VARIABLE = re2.compile(r"(?:[a-z]+_)*(?:password|secret|token|key)(?:_[a-z]+)*|lambda")
_TERM = re2.compile(
    r"(?i)\d+-?[a-z]{1,10}|[\d.:/-]{1,10}|(?:sha|aes|rsa|[hre]s)-?\d+|argon2\w*|base64\S*"
)


def replace_tokens(text: str, replacement: Any) -> str:
    """Replaces each machine's token with what `replacement` makes of the match."""
    return _tokens().sub(replacement, text) if _LONG_RUN.search(text) else text


@cache
def _tokens() -> Any:
    """The library's formats as one RE2 expression, since its own search takes milliseconds."""
    known = [
        _ENDING.sub("}", pattern.pattern)
        for module, name in _DETECTORS.items()
        for pattern in getattr(_plugin(module), name).denylist
        if not pattern.pattern.startswith("aws")  # That one has the token's name before it.
    ]
    return re2.compile(rf"\b(?:{'|'.join([*_LACKING, *known])})[\w-]*")


def _plugin(module: str) -> object:
    return importlib.import_module(f"detect_secrets.plugins.{module}")


def redact(text: str, found: list[str] | None = None) -> str:
    """Replaces each credential with `[REDACTED]`, and adds it to `found`.

    Doing so again changes nothing.
    """
    found = [] if found is None else found
    # RE2 reads UTF-8, which has no lone surrogates, so it gets what lies between them.
    return _WELL_FORMED.sub(lambda match: _redacted(match[0], found), text)


def blanked(text: str) -> str:
    """The text with its credentials blanked, and every other character in its place."""
    found: list[str] = []
    redact(text, found)
    for secret in sorted(set(found), key=len, reverse=True)[:_MOST_BLANKED]:
        marker = REDACTED if len(secret) >= len(REDACTED) else ""
        text = text.replace(secret, marker.ljust(len(secret)))
    return text if len(found) <= _MOST_BLANKED else redact(text).ljust(len(text))[: len(text)]


def pseudonym(name: str, found: list[str]) -> str:
    """Replaces each token in a name with a stand-in that is always the same, and no other's."""

    def stand_in(match: Any) -> str:
        found.append(match[0])
        return f"REDACTED-{digest(match[0])[:12]}"

    def without(part: re.Match[str]) -> str:
        return replace_tokens(_without_url_passwords(part[0], found), stand_in)

    return _WELL_FORMED.sub(without, name) if len(name) >= _SHORTEST_TOKEN else name


def _redacted(text: str, found: list[str]) -> str:
    if not _WORTH_A_LOOK.search(text):
        return text

    def taken(secret: str) -> str:
        found.append(secret)
        return REDACTED

    def second_group(pattern: Any, is_secret: Callable[[str], bool]) -> str:
        return str(pattern.sub(lambda m: m[1] + taken(m[2]) if is_secret(m[2]) else m[0], text))

    text = _PRIVATE_KEY.sub(lambda match: taken(match[0]), text)
    text = _without_url_passwords(text, found)
    text = replace_tokens(text, lambda match: taken(match[0]))
    text = second_group(_WEBHOOK, bool)
    text = second_group(_SIGNATURE, bool)
    text = second_group(_AUTHORIZATION, _is_random)
    text = second_group(_IN_COMMAND, lambda value: _is_mixed(value) and _is_literal(value))
    return _without_assigned(text, taken)


def _without_url_passwords(text: str, found: list[str]) -> str:
    def without(match: Any) -> str:
        if match[2][0] in "$%<{[*" and not _is_literal(match[2]):
            return str(match[0])
        found.append(match[2])
        return f"{match[1]}{REDACTED}@"

    return str(_IN_URL.sub(without, text)) if "://" in text else text


def _is_literal(value: str) -> bool:
    return "REDACTED" not in value and not _REFERENCE.fullmatch(value)


def _is_mixed(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_random(value: str) -> bool:
    """Whether a value looks random. In "bearer authentication" no token follows."""
    is_word = value[1:].islower() or value.isupper()
    return _is_literal(value) and (not is_word or any(map(str.isdigit, value)))


def _without_assigned(text: str, taken: Callable[[str], str]) -> str:
    kept, position = [], 0
    names = list(_SECRET_NAME.finditer(text))
    bounds = chain((name.start() for name in names[_MOST_NAMES_IN_A_VALUE:]), repeat(len(text)))
    for name, bound in zip(names, bounds, strict=False):
        if name.start() < position or not (match := _VALUE.match(text, name.end(), bound)):
            continue
        quote = match["quote"] or ""
        value = match["quoted"] if quote else match["bare"].rstrip(".,;:)}")
        if len(value) < 6 or not _is_literal(value) or _is_code(value, name[0], match):
            continue
        before = text[max(0, name.start() - _AFTER_HOUSEHOLD) : name.start()]
        if name[0].lower().startswith("pass") and _HOUSEHOLD.search(before):
            continue
        if _looks_secret(value, name[0], quote) and not _SECRET_NAME.match(value):
            start = name.end() + len(quote)
            kept += [text[position:start], taken(value)]
            position = start + len(value)
    return "".join([*kept, text[position:]])


def _is_code(value: str, name: str, match: re.Match[str]) -> bool:
    """Whether a value is a variable that is passed on, or a constant that names a kind of token."""
    if match["quote"]:
        return not name.lower().startswith("pass") and bool(_VARIABLE.fullmatch(value))
    is_argument = value.isidentifier() and "=" in name and match["bare"].endswith((",", ")"))
    return (
        name.islower() and not _is_mixed(value) and bool(is_argument or _VARIABLE.fullmatch(value))
    )


def _looks_secret(value: str, name: str, quote: str) -> bool:
    """The looser the wording that introduces a value, the more it must look like a secret."""
    is_mixed = _is_mixed(value)
    is_password = name.lower().startswith(("pass", "pwd"))
    operator = name.rstrip()[-1]
    if operator not in "=:>":
        is_stated = name.rstrip().lower().endswith((" is", "\tis"))
        return is_mixed and not _TERM.fullmatch(value) and (is_stated or len(value) >= 20)
    if " " in value:
        return is_password and (operator == "=" or name.lower().startswith("passphrase"))
    if quote or (is_password and name.endswith("=")):
        return is_password or is_mixed or len(value) >= 12
    if is_password and (value.isdigit() or any(mark in "!@#$%^&" for mark in value[:-1])):
        return True
    is_jumbled = len(value) >= 20 and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.8
    return (is_mixed and not _TERM.fullmatch(value)) or is_jumbled
