"""One key's walk over every operation and tool, with the ids and cursors of `tests.support.holdings`."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

from tests.support.calls import (
    NAMES,
    SUBSCRIPTIONS,
    TOOL_SCHEMAS,
    Operation,
    call_tool,
    looked_up,
    tool_arguments,
)
from tests.support.harness import Api
from tests.support.holdings import HOME
from tests.support.sockets import PATIENCE, socket_of, subscribers

# These undo what others need, so they go last, in this order.
_ENDINGS = (
    *("split", "merge", "reject", "correct", "retract", "close", "archive", "remove", "delete"),
    *("undo", "revoke", "clear", "prune", r"erase\w", "erase"),
)
# Where a client gives a new memory its id. Ids are unique in a tenant, so one may be taken.
_CLAIMS = r"\.(memories|memory|episodes)\.id$"


@dataclass(frozen=True)
class Call:
    operation: Operation
    variables: dict
    varied: tuple = ()
    """The path of the argument that sets it apart from the least valid call."""

    def send(self, socket, id):
        payload = {"query": self.operation.document, "variables": self.variables}
        socket.send(type="subscribe", id=id, payload=payload)

    @property
    def claims_an_id(self):
        return bool(re.search(_CLAIMS, self.operation.place(self.varied)))

    def __str__(self):
        return f"{self.operation.name} {json.dumps(self.variables)}"


@dataclass
class Walker:
    """It works in `scope`, where it has `own` ids, and aims at those of HOME."""

    api: Api
    scope: str
    ids: dict
    cursors: dict
    own: dict = field(default_factory=dict)
    brief: bool = False
    """Whether it varies only a query's switches, some of which write."""

    def calls(self, operation):
        leaves = operation.leaves

        def call(path=(), value=None, ids=self.ids, **others):
            given = {("scope",): self.scope} | {(name,): each for name, each in others.items()}
            given |= {path: value} if path else {}
            return Call(operation, operation.variables(ids, given), path)

        calls = [call()]
        for path, kind in leaves.items():
            if kind.name == "ID":
                calls += [
                    call(path, id, self.ids | self.own) for id in operation.values(path, self.ids)
                ]
            elif kind.name == "String" and path[0] != "filter":
                calls += [call(path, name) for name in looked_up(NAMES, operation.place(path))]
        if cursor := ("after",) in leaves and self.cursors.get(operation.name):
            calls.append(call(("after",), cursor))
        if ("reach",) in leaves:
            calls += [call(("reach",), "ALL"), call(("reach",), "SUBTREE", scope="")]
        if "$nestedScope" in operation.document and operation.kind == "query":
            calls.append(Call(operation, calls[0].variables | {"nestedScope": HOME}))
        calls += [call((name,), True) for name in _switches(operation)]
        if ("scope",) in leaves:
            calls += [call(("scope",), scope) for scope in (HOME, "")]
        if self.brief and operation.kind == "query":
            calls = [calls[0], *(call((name,), True) for name in _switches(operation))]
        distinct = {}
        for each in calls:
            distinct.setdefault(str(each), each)
        return list(distinct.values())

    def walk(self, operations, wanted=lambda call: not call.claims_an_id):
        """Pairs of a call and its reply. Each operation's calls take turns on both transports."""
        with socket_of(self.api, max_size=None) as socket:
            replies = []
            for operation in sorted(operations, key=lambda each: _lateness(each.name)):
                calls = list(filter(wanted, self.calls(operation)))
                for turn, call in enumerate(calls * 2 if len(calls) == 1 else calls):
                    reply = _by_socket(socket, call) if turn % 2 else _by_http(self.api, call)
                    replies.append((call, reply))
            return replies

    def use_tools(self, scope):
        """Pairs of a tool's name and its reply. Reading goes first, and `forget` last."""
        return [
            (tool, call_tool(self.api, scope, tool, arguments)["result"])
            for tool in sorted(
                TOOL_SCHEMAS, key=lambda name: (name == "forget", name[:4] != "get_")
            )
            for arguments in tool_arguments(tool, self.ids | {"memory": self.ids["spare memory"]})
        ]


def _switches(operation):
    """Those that are off by default, such as `everything`. A dry run would do less."""
    arguments = operation.field.args.items()
    return [n for n, each in arguments if _is_off(each) and n != "dryRun"]


def _is_off(argument):
    return getattr(argument.ast_node.default_value, "value", None) is False


def _lateness(name):
    return next((n for n, verb in enumerate(_ENDINGS) if re.match(verb, name)), -1)


def _by_http(api, call):
    return api.post(call.operation.document, **call.variables).json()


def _by_socket(socket, call):
    call.send(socket, "1")
    message = socket.receive()
    if message["type"] == "error":
        return {"errors": message["payload"]}
    assert socket.receive()["type"] == "complete"
    return message["payload"]


class Listener:
    """Every call to every subscription, on one socket. It is ready once each began or ended."""

    def __init__(self, server, walker, socket):
        self._socket, self._ended, self.heard = socket, set(), defaultdict(list)
        self.calls = [call for each in SUBSCRIPTIONS for call in walker.calls(each)]
        begun = partial(subscribers, server, walker.api)
        before = begun()
        for id, call in enumerate(self.calls):
            call.send(socket, str(id))
        self._listen(lambda: begun() - before + len(self._ended) == len(self.calls))

    def wait_for(self, word):
        """Until each subscription's least call has told of `word`."""
        least = [id for id, call in enumerate(self.calls) if not call.varied]
        self._listen(lambda: all(word in str(self.heard[id]) for id in least))

    def _listen(self, done):
        for _ in range(PATIENCE * 100):
            try:
                message = json.loads(self._socket.connection.recv(0.01))
            except TimeoutError:
                if done():
                    return
                continue
            self.heard[int(message["id"])].append(message)
            if message["type"] != "next":
                self._ended.add(message["id"])
        raise AssertionError(f"It never came: {self.heard}")
