"""Writes to the log as the services do."""

from domain.core.scopes import Scope
from domain.events.events import EventType
from graph.core.transactions import write_scope
from graph.events import events


def append(server, api, path, *happened):
    """Each is a subject that HELPED, or a type's name and a subject."""
    pairs = [("HELPED", each) if isinstance(each, str) else each for each in happened]
    logged = [(EventType[type], subject) for type, subject in pairs]
    server.run(
        write_scope(
            server.resources.database,
            Scope(api.tenant, path),
            server.clock,
            lambda locked: events.append(locked, logged),
        )
    )


def log_event(api, name, data=None, scope=None):
    document = """mutation ($name: String!, $data: JSON, $scope: String) {
        logEvent(name: $name, data: $data, scope: $scope) { type name data scope cursor } }"""
    return api(document, name=name, data=data, scope=scope)


def clear(api, **arguments):
    document = """mutation ($scope: String, $reach: Reach! = SCOPE, $before: DateTime) {
        clearEvents(scope: $scope, reach: $reach, before: $before) }"""
    return api(document, **arguments)


def listed(api, field="subjectId", **arguments):
    return [node[field] for node in page(api, **arguments)["nodes"]]


def page(api, **arguments):
    document = """query ($scope: String, $reach: Reach! = SUBTREE, $filter: EventFilter,
            $first: Int! = 200, $after: String) {
        events(scope: $scope, reach: $reach, filter: $filter, first: $first, after: $after) {
            totalCount nodes { subjectId name data cursor } pageInfo { endCursor } } }"""
    return api(document, **arguments)
