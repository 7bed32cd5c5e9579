"""Operations and sample files for tests of imports."""

from pathlib import Path

BEGIN = 'mutation ($scope: String) { beginImport(scope: $scope, source: "a") { id } }'
ADD = """mutation ($id: ID!, $records: [ImportRecordInput!]!) {
    importMemories(id: $id, records: $records, wait: false) { added } }"""
UNDO = "mutation ($id: ID!, $limit: Int) { undoImport(id: $id, limit: $limit) { erased done } }"


def tally(added=0, revised=0, unchanged=0, erased=0):
    return {"added": added, "revised": revised, "unchanged": unchanged, "erased": erased}


SAMPLES = Path(__file__).parents[1] / "data" / "imported"
CSV, JSONL = ((SAMPLES / name).read_text("utf-8") for name in ("notes.csv", "notes.jsonl"))
