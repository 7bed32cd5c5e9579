"""Loading patterns, predicates and policies as a caller sets them, to bear on what is stored."""

from domain.scopes import Scope
from domain.transfer.records import PatternRecord, PolicyRecord, PredicateRecord
from domain.vocabulary import EntityPattern, predicate_key
from graph import imports
from graph import vocabulary as terms
from graph.retention import policies_over
from graph.scopes import LockedScope
from services import retention, vocabulary
from services.resources import Caller
from services.transfer.job import LoadJob

Rule = PatternRecord | PredicateRecord | PolicyRecord


async def add(job: LoadJob, scope: Scope, rule: Rule) -> bool:
    """False if the scope has its own."""
    if await _exists(job.caller, scope, rule):
        return False
    name = await _set(job.caller, scope.path, rule)

    async def mark(locked: LockedScope) -> None:
        await imports.mark_rule(locked, job.import_id, rule.record, name)
        await imports.count_other_records(locked, job.import_id, 1)

    await job.caller.write(scope, mark)
    return True


async def _exists(caller: Caller, scope: Scope, rule: Rule) -> bool:
    if isinstance(rule, PolicyRecord):
        policies = await policies_over(caller.database, scope)
        return any(each.scope == scope and each.kind is rule.kind for each in policies)
    own = await terms.read(caller.database, [scope])
    if isinstance(rule, PatternRecord):
        return any(each.pattern == rule.pattern for each in own.patterns)
    return predicate_key(rule.name) in own.declared


async def _set(caller: Caller, path: str, rule: Rule) -> str:
    """Returns the name that it is stored under."""
    if isinstance(rule, PolicyRecord):
        await retention.set_policy(caller, path, rule.kind, rule.rules)
        return rule.kind.value if rule.kind else ""
    if isinstance(rule, PatternRecord):
        await vocabulary.add_pattern(caller, path, EntityPattern(rule.pattern, rule.type))
        return rule.pattern
    declared = await vocabulary.declare_predicate(
        caller, path, rule.name, rule.single, rule.phrases, rule.type
    )
    return declared.name
