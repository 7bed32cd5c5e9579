import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.core.errors import InvalidInput
from graph.operations.migrations import FORMAT
from graph.transfer.backup import BackupEdge, BackupNode
from services.transfer.backup_files import BackupWriter, FileKind, check
from synaptome.local.folder import DataFolder
from tests.support.commands import command
from tests.support.harness import START

STORE = {"format": FORMAT, "id": "a"}


def note(text):
    return BackupNode(text, ["Memory"], {"text": text}, [BackupEdge("NEXT", "other", {}, [])])


def written(form=FileKind.BACKUP, store=STORE, now=START):
    writer = BackupWriter(out := io.BytesIO(), form, now)
    for text in ("one", "two\n\u2028é"):
        writer.mark()
        writer.node(note(text))
    writer.end(store)
    return out.getvalue()


def edited(old, new):
    return gzip.compress(gzip.decompress(written()).replace(old, new))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("backup") / "file"


def texts_in(file):
    batches = check(file, FileKind.BACKUP).batches("node", 1)
    return [properties["text"] for ((_, _, properties),) in batches]


def test_what_is_taken_back_leaves_no_trace(file):
    with file.open("wb") as out:
        writer = BackupWriter(out, FileKind.BACKUP, START)
        writer.node(note("kept"))
        rewind = writer.mark()
        for size in (10, 2_000_000):
            writer.node(note("x" * size))
            rewind()
        writer.node(note("after"))
        writer.end(STORE)
    assert (texts_in(file), writer.counts) == (["kept", "after"], {"Memory": 2})


def test_a_file_that_is_cut_anywhere_is_refused(file):
    for size in range(len(whole := written())):
        file.write_bytes(whole[:size])
        with pytest.raises(InvalidInput, match=r"cut short|is no backup|decompress"):
            check(file, FileKind.BACKUP)


@given(st.integers(0, len(written()) - 1), st.integers(1, 255))
def test_a_changed_byte_never_changes_what_is_read(file, at, bits):
    changed = bytearray(written())
    changed[at] ^= bits
    file.write_bytes(changed)
    try:
        texts = texts_in(file)
    except InvalidInput:
        return
    assert texts == ["one", "two\n\u2028é"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (edited(b"one", b"won"), "checksum"),
        (written() + written(), "checksum"),
        (edited(b'"version":1', b'"version":2'), "newer Synaptome"),
        (written(store={"format": FORMAT + 1}), "newer Synaptome"),
        (written(store={}), "damaged"),
        (written(FileKind.ERASURES), "is a list of erasures, not a backup"),
        (gzip.decompress(written()), "gzipped"),
        (gzip.compress(json.dumps([1]).encode()), "is no backup"),
    ],
    ids=["edited", "twice", "version", "format", "no store", "list", "unzipped", "other"],
)
def test_a_bad_file_is_refused_before_anything_starts(file, tmp_path, content, cause):
    file.write_bytes(content)
    ran = command("restore", file, "--data", tmp_path / "data")
    assert ran.status != 0
    assert cause in " ".join(ran.err.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("store", "now", "cause"),
    [
        ({**STORE, "id": "b"}, START, "another installation"),
        (STORE, START.replace(year=2025), "is older"),
        (
            {**STORE, "erasuresAfter": {"dateTime": [2026, 2, 1, 0, 0, 0, 0, 0, None]}},
            START.replace(year=2027),
            "only goes back to 2026-02-01",
        ),
    ],
)
def test_a_list_that_cant_cover_the_backup_is_refused(file, tmp_path, store, now, cause):
    file.write_bytes(written())
    (later := tmp_path / "later").write_bytes(written(FileKind.ERASURES, store, now))
    ran = command("restore", file, "--erasures", later, "--data", tmp_path / "data")
    assert cause in " ".join(ran.err.split())


def test_a_mistyped_folder_gives_no_empty_backup(tmp_path):
    ran = command("backup", tmp_path / "file", "--data", tmp_path / "typo")
    assert "holds no database" in " ".join(ran.err.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("left", "survivor"),
    [
        ({"neo4j": "old", "neo4j-rewrite/neo4j": "new"}, "old"),
        ({"neo4j-rewrite/replaced": "old", "neo4j-rewrite/neo4j": "new"}, "new"),
        ({"neo4j-rewrite/replaced": "old", "neo4j": "new"}, "new"),
        ({"neo4j-rewrite/logs": "old", "neo4j": "new"}, "new"),
    ],
    ids=["building", "between the renames", "renamed", "half deleted"],
)
def test_a_crash_in_a_rewrite_leaves_one_whole_store(tmp_path, left, survivor):
    for path, age in left.items():
        (tmp_path / path).mkdir(parents=True)
        (tmp_path / path / "store").write_text(age)
    with DataFolder(tmp_path).claimed():
        stores = {path.parent.name: path.read_text() for path in tmp_path.rglob("store")}
    assert stores == {"neo4j": survivor}
