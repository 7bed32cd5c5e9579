"""Values that break programs, by GraphQL's types, and how many of them a test tries."""

import base64
import json

from hypothesis import settings

TEXTS = [
    *("", " ", "\0", "a\0b", "\n", "\ud83e", "a\udc00", "\ufeff", "\u202e", "\u0301", "\uffff"),
    *("İ", "ß", "ﷺ" * 500, "😀" * 512, "x" * 513, "a " * 256, "'s", ".", "?", "-", "_", "the"),
    *("/", "..", "a//b", "%", "%00", "%ED%A0%80", "session/%20", "user/profiles/?", "resources/"),
    *("*:*", 'a AND (b OR "', "a~^2 [* TO *]", "\\", "'}) DETACH DELETE n //", "$scope", "`"),
    *("(", "(a*)*b", "x*", "\\C", "(?i)", "{0}", "9" * 400, "1e999", "²", "on 31 December 9999"),
    *("I met Bo 9999 years ago", "Bo arrives tomorrow", "I left Oslo last week"),
]
TIMES = [
    *("0001-01-01T00:00:00Z", "0001-01-01T23:59:00+23:59", "0001-01-02T00:00:00-18:01"),
    *("9999-12-31T23:59:59.999999Z", "9999-12-31T00:00:00-23:59", "9999-12-31T23:59:59+14:00"),
    *("1969-12-31T23:59:59Z", "2025-03-01T12:00:00+00:00:01", "2025-02-30", "2262-04-12", ""),
]
_NAN, _INFINITY = float("nan"), float("inf")
VALUES = {
    "String": TEXTS,
    "ID": ["", " ", "\0", "\ud83e", "x" * 513, "😀" * 512, "*", "'", 0, "0" * 8, "error", "fix"],
    "Int": [0, 1, -1, 2, 200, 201, 2**31 - 1, -(2**31), 2**63],
    "Float": [0, -0.0, 1, -1, 5e-324, 1e-9, 1e9, 1e18, 1.7e308, -1.7e308, _NAN, _INFINITY],
    "Boolean": [True, False],
    "DateTime": TIMES,
    "Date": ["0001-01-01", "9999-12-31", "2025-02-30", "", 5],
    "JSON": [
        *(0, "", "\ud83e", True, 2**64, 10**400, 1e308, _NAN, [], {}, [[]], [None], [1, "a"]),
        *({"": ""}, {"\ud83e": 1}, {"\0": "\0"}, {"a": {"b": [_INFINITY]}}, {"a.b`": None}),
        json.loads("[" * 200 + "]" * 200),
    ],
}
_SORT_KEYS = [
    *("", " ", "0", "-1", "1.1", "9" * 18, "9" * 19, "9" * 18 + ".0", "9" * 18 + " x", "0 ", "0 x"),
    *("nan", "1 nan x", "1 inf x", "1 1e999 x", "x y z", "\0", "²", "[]", "x" * 3_900),
]


def forged(cursor):
    """Cursors of the same list, with sort keys that it never gave."""
    listing = base64.urlsafe_b64decode(cursor).decode().partition(":")[0]
    return [base64.urlsafe_b64encode(f"{listing}:{key}".encode()).decode() for key in _SORT_KEYS]


def examples(count):
    """`count` in an ordinary run, and in proportion under the profiles `ci` and `long`."""
    return settings(max_examples=count * settings.default.max_examples // 100)
