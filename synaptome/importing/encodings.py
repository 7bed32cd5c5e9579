"""Tells the encoding of a file from a sample of its bytes."""

import codecs
import re

import chardet

UNDECODED = re.compile(r"[\udc80-\udcff]")
"""What stands in a text for the bytes that its encoding lacks."""
SAMPLE_BYTES = 2**16
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
)
_LOOKALIKES = ("cp1250", "mac-roman")
_BYTES_TO_TELL = 20
"""Fewer accents than this can't tell cp1252 from its lookalikes."""


def encoding_of(sample: bytes) -> str | None:
    """UTF-8 with a few stray bytes is UTF-8, although the detector would rule that out."""
    text, _ = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < SAMPLE_BYTES)
    stray = len(UNDECODED.findall(text))
    fitting = len(text) - len(text.encode("ascii", "ignore")) - stray
    if stray <= fitting and text.count("\0") * 20 <= len(text):
        return "utf-8"
    among = _USUAL_ENCODINGS + (_LOOKALIKES if stray >= _BYTES_TO_TELL else ())
    found = chardet.detect(sample, prefer_superset=True, include_encodings=among)
    return found["encoding"] and codecs.lookup(found["encoding"]).name
