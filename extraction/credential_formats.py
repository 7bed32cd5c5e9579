"""Tokens that give themselves away by their form, wherever they stand."""

import importlib
import re
from functools import cache
from typing import Any

import re2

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


def replace_tokens(text: str, replacement: Any) -> str:
    """`replacement` is given each match."""
    return _tokens().sub(replacement, text) if _LONG_RUN.search(text) else text


@cache
def _tokens() -> Any:
    """As one RE2 expression, since a search by the library itself takes milliseconds."""
    known = [
        _ENDING.sub("}", pattern.pattern)
        for module, name in _DETECTORS.items()
        for pattern in getattr(_plugin(module), name).denylist
        if not pattern.pattern.startswith("aws")  # That one has the token's name before it.
    ]
    return re2.compile(rf"\b(?:{'|'.join([*_LACKING, *known])})[\w-]*")


def _plugin(module: str) -> object:
    return importlib.import_module(f"detect_secrets.plugins.{module}")
