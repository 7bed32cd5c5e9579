"""Saving procedures, and recording how they did."""

OUTCOMES = "outcomes { successes partials failures }"


def save(api, name, trigger, steps=("Do it",), scope=None):
    document = f"mutation ($p: ProcedureInput!, $s: String) {{ saveProcedure(procedure: $p, scope: $s) {{ id {OUTCOMES} memory {{ revision }} }} }}"
    return api(document, p={"name": name, "trigger": trigger, "steps": steps}, s=scope)


def used(api, id, outcome, key=None):
    document = f"mutation ($id: ID!, $o: Outcome!, $k: String) {{ recordProcedureOutcome(id: $id, outcome: $o, idempotencyKey: $k) {{ {OUTCOMES} }} }}"
    return tuple(api(document, id=id, o=outcome, k=key)["outcomes"].values())
