"""Which column or key holds which field of a memory."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from domain.core.unicode_forms import normalised

_NAMES = {
    "text": "text memory content message note body entry observation fact comment description "
    "messagetext notetext memorytext memories notes messages summary texte texto inhalt notiz",
    "title": "title subject headline heading titel titre titulo",
    "at": "at timestamp datetime createdat created createtime sentat saidat date createdon "
    "datecreated when day datum fecha ts sent time updatedat",
    "time": "time timeofday uhrzeit",
    "speaker": "speaker author sender from who saidby speakername actorid user username person",
    "role": "role",
    "session": "session sessionid conversation conversationid thread threadid chat chatid",
    "externalId": "externalid",
    "id": "id uuid memoryid messageid noteid",
    "tags": "tags tag labels categories category keywords",
    "importance": "importance",
    "metadata": "metadata",
    "agentId": "agentid",
    "runId": "runid",
    "expiresAt": "expiresat expirationdate",
}
"""For each field, the names that it goes by. An earlier one wins."""
_RANKS = {
    field: {name: rank for rank, name in enumerate(names.split())}
    for field, names in _NAMES.items()
}
_ENDS_LIKE_A_TIME = ("date", "datetime", "timestamp", "dateutc", "timeutc", "timestamputc")

FIELDS = tuple(_NAMES)


@lru_cache(maxsize=1_024)
def plain(name: str) -> str:
    """A column's name without case, accents, spacing, punctuation or a remark in brackets."""
    name = normalised("NFKD", name).casefold()
    return re.sub(r"[\W_]", "", re.sub(r"(?s)^(.[^(\[]*)[(\[].*[)\]]", r"\1", name))


def assign(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Picks a column for each field. `chosen` come from --column. No column is used twice."""
    free = {plain(name): name for name in reversed(list(names))}
    found = {field: free.pop(plain(name)) for field, name in chosen.items() if plain(name) in free}
    for field, ranks in _RANKS.items():
        if field not in chosen and (known := free.keys() & ranks.keys()):
            found[field] = free.pop(min(known, key=ranks.__getitem__))
    dates = [name for key, name in free.items() if key.endswith(_ENDS_LIKE_A_TIME)]
    if "at" not in found and "at" not in chosen and len(dates) == 1:
        found["at"] = dates[0]
    return found


def text_rank(name: str) -> int:
    return _RANKS["text"].get(plain(name), 0)
