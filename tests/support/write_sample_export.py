"""Writes the sample of the export format, on a server of its own. A released sample stays as it is.

Usage: python -m tests.support.write_sample_export
"""

import tempfile
from pathlib import Path

from synaptome.settings import load_settings
from tests.support.harness import LiveServer
from tests.support.transfers import SAMPLE, exported, fill

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        settings = load_settings(data=Path(data))
        # Never the developer's own Neo4j.
        local = settings.neo4j.model_copy(update={"uri": None})
        with LiveServer(settings.model_copy(update={"neo4j": local})) as server:
            api = server.new_tenant()
            fill(api, server.clock)
            print(exported(api, "shop", SAMPLE))
