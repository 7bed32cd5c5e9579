"""URIs: where documents, folders, sessions and profiles are in a scope.

A folder's ends in a slash, and the root's is empty.
"""

import re
from urllib.parse import quote, unquote

from domain.core.checks import check_name, check_unicode
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.unicode_forms import normalised

ROOT = ""
SESSIONS = "session/"
PROFILES = "user/profiles/"
TOP_FOLDERS = ("agent/", "resources/", SESSIONS, "user/")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ESCAPED = re.compile(rf"[%/]|{_CONTROL.pattern}")


def parse(uri: str, limits: Limits) -> str:
    """The one spelling of a caller's URI."""
    check_unicode(uri, "uri")
    if uri in (ROOT, "/"):
        return ROOT
    for folder in (SESSIONS, PROFILES):
        if (name := name_in(folder, uri)) is not None:
            check_name(name, "the name in uri", limits)
            return uri_in(folder, name)
    limits.check("name_characters", len(uri), "The length of uri")
    segments = uri.removesuffix("/").split("/")
    limits.check("uri_segments", len(segments), "The number of segments in uri")
    if f"{segments[0]}/" not in TOP_FOLDERS:
        raise InvalidInput(f"uri {uri!r} must start with one of {', '.join(TOP_FOLDERS)}")
    if not all(map(str.strip, segments)):
        raise InvalidInput(f"uri {uri!r} has an empty segment")
    if {".", ".."}.intersection(segments):
        raise InvalidInput(f"uri {uri!r} has a '.' or '..' segment; URIs are absolute")
    if _CONTROL.search(uri):
        raise InvalidInput(f"uri {uri!r} has a control character")
    normal = normalised("NFC", uri)
    check_name(normal, "uri", limits)
    return as_folder(normal) if len(segments) == 1 or f"{uri}/" == PROFILES else normal


def check_writable(uri: str) -> None:
    if uri.startswith(PROFILES):
        raise InvalidInput(f"{PROFILES} is read-only: a profile is read from a person's facts")
    if parent_of(uri) == SESSIONS and not is_folder(uri):
        raise InvalidInput(
            f"uri {uri!r} names a session, which follows its messages; "
            f"documents go in a folder such as {uri + '/'!r}"
        )


def is_folder(uri: str) -> bool:
    return uri == ROOT or uri.endswith("/")


def as_folder(uri: str) -> str:
    return uri if is_folder(uri) else f"{uri}/"


def parent_of(uri: str) -> str:
    return as_folder(uri.removesuffix("/").rpartition("/")[0])


def folders_above(uri: str) -> list[str]:
    """The folders above a URI, from the top one down to its parent."""
    return [uri[: slash.end()] for slash in re.finditer("/(?!$)", uri)]


def last_segment(uri: str) -> str:
    return uri.removesuffix("/").rpartition("/")[2]


def uri_in(folder: str, name: str) -> str:
    """The URI of a name in a folder. Any name of a session or a person is one segment."""
    if name in (".", ".."):
        return folder + "%2E" * len(name)
    return folder + _ESCAPED.sub(lambda match: quote(match[0], safe=""), name)


def name_in(folder: str, uri: str) -> str | None:
    """The reverse. None unless the URI is directly in the folder, and no folder itself."""
    return None if is_folder(uri) or parent_of(uri) != folder else unquote(last_segment(uri))


def under_facets(uri: str) -> list[tuple[str, str | None]]:
    """The facets of all that a URI is under, itself too, so one document can be searched alone."""
    return [("under", folder) for folder in (*folders_above(uri), as_folder(uri))]
