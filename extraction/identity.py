"""What tells one extractor from another."""

from typing import TYPE_CHECKING

from domain.analysis import ExtractorIdentity
from domain.digests import digest

if TYPE_CHECKING:
    from spacy.language import Language

RULES = 2
"""Raise it in a release whose rules read a text differently, and stores are read again."""


def identify(nlp: "Language") -> ExtractorIdentity:
    """The files' sizes count, since a folder is often trained again under the same version."""
    name = "{lang}_{name}-{version}".format_map(nlp.meta)
    files = nlp.path.rglob("*") if nlp.path else ()
    sizes = sorted(f.stat().st_size for f in files if f.is_file() and f.suffix != ".pyc")
    # Short, since every memory keeps it.
    return ExtractorIdentity(name, RULES, digest(name, sizes, RULES)[:12])
