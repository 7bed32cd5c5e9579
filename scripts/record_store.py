"""Saves a small database, its backup and its export, which every later release must open.

Usage, when releasing a new format: python -m scripts.record_store tests/released/format-N
"""

import asyncio
import os
import sys
import tarfile
import tempfile
from importlib import import_module
from pathlib import Path

from synaptome.operations.commands import StoreCommands
from synaptome.settings import load_settings

# Assembled here, so that no scanner takes it for real.
TOKEN = "gh" + "p_" + "a1B2" * 9
PASSWORD = "s3cret" + "Pw9"
FILES = {
    "notes/todo.md": "# To do\n\nPaint the fence, and oil the gate.\n",
    "notes/plans.md": "# Plans\n\nWe open the second shop in Braga, near the station.\n",
    "notes/export.csv": "id,text,date\n1,The van needs tyres,2025-02-01\n"
    "2,Rent is due,2025-02-03\n",
}


def record(into: Path, scratch: Path) -> None:
    harness, transfers, commands = (
        import_module(f"tests.support.{name}") for name in ("harness", "transfers", "commands")
    )
    # What is stored must be as a release with no redaction left it.
    settings = load_settings(data=scratch / "data", extraction={"redact_credentials": False})
    settings = settings.model_copy(
        update={"neo4j": settings.neo4j.model_copy(update={"uri": None})}
    )
    with harness.LiveServer(settings) as server:
        api = server.new_tenant()
        transfers.fill(api, server.clock)
        leak = f"Deploys use GITHUB_TOKEN={TOKEN} and postgres://app:{PASSWORD}@db.example/shop"
        api.remember({"id": "leak", "text": leak}, scope="shop/ops")
        api.assert_fact("Deployer", "uses", TOKEN, scope="shop/ops")
        for name, text in FILES.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)
        os.environ.update(SYNAPTOME_URL=api.url, SYNAPTOME_API_KEY=api.key)
        commands.printed("import", scratch / "notes", "--scope", "shop/files")
        transfers.exported(api, "shop", into / "export.jsonl")
        connection = server.resources.database.settings
        store_commands = StoreCommands(
            settings.model_copy(update={"neo4j": connection}), server.clock
        )
        asyncio.run(store_commands.backup(into / "backup.gz", 60))
    # Without the system database, a new password is made for it.
    with tarfile.open(into / "store.tar.xz", "w:xz") as archive:
        for part in ("databases", "transactions"):
            inside = f"neo4j/data/{part}/neo4j"
            archive.add(settings.data / inside, inside, filter=_anonymous)


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (target := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
        record(target, Path(folder))
