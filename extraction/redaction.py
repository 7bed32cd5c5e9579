"""Takes credentials out of a text. RE2 keeps every search linear."""

import re
from itertools import chain, repeat

import re2

REDACTED = "[REDACTED]"

_PRIVATE_KEY = re2.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    # A block that was cut off ends with its last line of Base64.
    r"(?:(?:[^-]|-[^-])*-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})*)"
)
_FORMATS = (
    r"sk-[A-Za-z0-9_-]*[A-Za-z0-9]{20}[A-Za-z0-9_-]*",  # OpenAI
    r"sk-(?:ant|proj|svcacct|admin)-[A-Za-z0-9_-]{20,}",  # Anthropic, OpenAI
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",  # Stripe
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    r"gl(?:pat|rt|dt)-[\w-]{20,}",  # GitLab
    r"xox[abeprs]-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{10,}",  # Slack
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
    r"AIza[\w-]{35,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:hf|npm|gsk|r8|shpat|shpss|dop_v1|lin_api)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}",
    r"pypi-AgE[\w-]{30,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}",  # SendGrid
    r"\d{8,10}:AA[\w-]{33,}",  # Telegram
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",  # JSON Web Token
)
_WELL_KNOWN = re2.compile(rf"\b(?:{'|'.join(_FORMATS)})")
# In each of these, the first group stays and the second is the secret.
_WEBHOOK = re2.compile(r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]{20,})")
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
_MOST_NAMES_IN_A_VALUE = 16
"""Each name starts a value of its own, so a text of nothing else would be read over and over."""
_REFERENCE = re2.compile(
    r"(?i)[$%]\{?[a-z_]+\}?%?|[<{\[].*[>}\]]|[*x.•]+|your[_ -].*|[\w.]+[(\[].*|\w+://.*|[/~]\w*/.*"
    r"|[a-z_]+(?:\.[a-z_]+)+"
)
_TERM = re2.compile(
    r"(?i)\d+-?[a-z]{1,10}|[\d.:/-]{1,10}|(?:sha|aes|rsa|[hre]s)-?\d+|argon2\w*|base64\S*"
)


def redact(text: str) -> str:
    """Replaces each credential with `[REDACTED]`. Doing so again changes nothing."""
    # RE2 reads UTF-8, which has no lone surrogates, so it gets what lies between them.
    return re.sub(r"[^\ud800-\udfff]+", lambda match: _redacted(match[0]), text)


def _redacted(text: str) -> str:
    text = _WELL_KNOWN.sub(REDACTED, _PRIVATE_KEY.sub(REDACTED, text))
    text = _WEBHOOK.sub(lambda match: match[1] + REDACTED, text)
    text = _IN_URL.sub(lambda match: f"{match[1]}{_unless_reference(match[2])}@", text)
    text = _AUTHORIZATION.sub(lambda match: match[1] + _if_random(match[2]), text)
    return _without_assigned(text)


def _unless_reference(value: str) -> str:
    return value if value[0] in "$%<{[*" and _REFERENCE.fullmatch(value) else REDACTED


def _if_random(value: str) -> str:
    """In "bearer authentication" no token follows."""
    is_word = value[1:].islower() or value.isupper()
    return value if is_word and not any(map(str.isdigit, value)) else REDACTED


def _without_assigned(text: str) -> str:
    kept, position = [], 0
    names = list(_SECRET_NAME.finditer(text))
    bounds = chain((name.start() for name in names[_MOST_NAMES_IN_A_VALUE:]), repeat(len(text)))
    for name, bound in zip(names, bounds, strict=False):
        if name.start() < position or not (match := _VALUE.match(text, name.end(), bound)):
            continue
        quote = match["quote"] or ""
        value = match["quoted"] if quote else match["bare"].rstrip(".,;:)}")
        if len(value) < 6 or REDACTED in value or _REFERENCE.fullmatch(value):
            continue
        if _looks_secret(value, name[0], quote) and not _SECRET_NAME.match(value):
            start = name.end() + len(quote)
            kept += [text[position:start], REDACTED]
            position = start + len(value)
    return "".join([*kept, text[position:]])


def _looks_secret(value: str, name: str, quote: str) -> bool:
    """The looser the wording that introduces a value, the more it must look like a secret."""
    is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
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
    is_jumbled = len(value) >= 20 and not value[1:].islower() and not value.isupper()
    return (is_mixed and not _TERM.fullmatch(value)) or is_jumbled
