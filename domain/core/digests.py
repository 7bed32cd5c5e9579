"""Short, stable hashes, for ids and for tokens that must be inert in Lucene."""

import hashlib
import json


def digest(*parts: object) -> str:
    """32 hex digits that depend only on the JSON value of `parts`."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(encoded.encode(), digest_size=16).hexdigest()
