"""A real server on a real Neo4j, in this process so that tests can set its clock."""

import asyncio
import contextlib
import json
import socket
import threading
import time
import uuid
from datetime import UTC, datetime, timedelta

import httpx
import uvicorn

from domain.core.keys import Grant
from domain.core.scopes import Scope, View
from services.core import keys
from services.resources import open_resources
from synaptome.http.app import create_app
from synaptome.local.folder import DataFolder
from synaptome.local.models import load_analyser
from synaptome.operations.backend import backend_for

START = datetime(2026, 1, 15, 12, tzinfo=UTC)


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class ApiError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.extensions = error["extensions"]
        self.code = self.extensions["code"]


class Api:
    """A client with one key. Calling it returns the operation's only field."""

    def __init__(self, url, key):
        self.url, self.key = url, key
        self.http = httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=300, trust_env=False
        )

    def __call__(self, document, /, **variables):
        reply = self.post(document, **variables).json()
        if reply.get("errors"):
            raise ApiError(reply["errors"][0])
        return next(iter(reply["data"].values()))

    def post(self, document, /, **variables):
        # httpx's own encoder refuses the broken text that some tests send.
        body = json.dumps({"query": document, "variables": variables})
        return self.http.post(
            "/graphql", content=body, headers={"Content-Type": "application/json"}
        )

    def remember(self, *memories, scope=None, wait=True, fields="id"):
        inputs = [{"text": m} if isinstance(m, str) else m for m in memories]
        document = f"""mutation ($scope: String, $inputs: [MemoryInput!]!, $wait: Boolean!) {{
            remember(scope: $scope, memories: $inputs, wait: $wait) {{ memories {{ {fields} }} }} }}"""
        return self(document, scope=scope, inputs=inputs, wait=wait)["memories"]

    def recall(self, query, **arguments):
        document = """query ($query: String!, $scope: String, $limit: Int! = 10, $after: String,
                $reach: Reach! = ANCESTORS, $filter: MemoryFilter, $minScore: Float! = 0,
                $options: RecallOptions, $effort: Effort! = FAST) {
            recall(query: $query, scope: $scope, limit: $limit, after: $after, reach: $reach,
                    filter: $filter, minScore: $minScore, options: $options, effort: $effort) {
                keywordOnly pageInfo { hasNextPage endCursor }
                hits { score excerpt memory { id scope } } } }"""
        return self(document, query=query, **arguments)

    def recalled(self, query, **arguments):
        return [hit["excerpt"] for hit in self.recall(query, **arguments)["hits"]]

    def memory(self, id, fields):
        return self(f"query ($id: ID!) {{ memory(id: $id) {{ {fields} }} }}", id=id)

    def memories(self, fields="text", **arguments):
        document = f"""query ($scope: String, $reach: Reach! = SCOPE, $filter: MemoryFilter,
                $first: Int! = 200, $after: String, $order: MemoryOrder! = OLDEST_FIRST) {{
            memories(scope: $scope, reach: $reach, filter: $filter, first: $first, after: $after,
                    order: $order) {{
                totalCount pageInfo {{ hasNextPage endCursor }} nodes {{ {fields} }} }} }}"""
        return self(document, **arguments)

    def texts(self, **arguments):
        return [node["text"] for node in self.memories(**arguments)["nodes"]]

    def update(self, id, fields="revision", *, change=None, if_revision=None, **patch):
        document = f"""mutation ($id: ID!, $patch: MemoryPatch!, $change: ChangeInput, $if: Int) {{
            updateMemory(id: $id, patch: $patch, change: $change, ifRevision: $if) {{ {fields} }} }}"""
        return self(document, id=id, patch=patch, change=change, **{"if": if_revision})

    def facts(self, fields=None, **arguments):
        """As sorted sentences, unless `fields` are named."""
        document = f"""query ($scope: String, $reach: Reach! = SCOPE, $subject: String, $entity: String,
                $query: String, $predicates: [String!], $types: [FactType!], $asOf: DateTime,
                $knownAt: DateTime, $history: Boolean! = false) {{
            facts(scope: $scope, reach: $reach, subject: $subject, entity: $entity, query: $query,
                    predicates: $predicates, types: $types, asOf: $asOf, knownAt: $knownAt,
                    history: $history, first: 200) {{
                nodes {{ {fields or "subject negated predicate object"} }} }} }}"""
        nodes = self(document, **arguments)["nodes"]
        return (
            nodes
            if fields
            else sorted(
                f"{n['subject']} {'not ' * n['negated']}{n['predicate']} {n['object']}"
                for n in nodes
            )
        )

    def assert_fact(self, subject, predicate, object, scope=None, **terms):
        document = "mutation ($scope: String, $fact: FactInput!) { assertFact(scope: $scope, fact: $fact) { id } }"
        fact = {"subject": subject, "predicate": predicate, "object": object, **terms}
        return self(document, scope=scope, fact=fact)["id"]

    def entities(self, fields="name aliases", **arguments):
        document = f"""query ($scope: String, $name: String) {{
            entities(scope: $scope, name: $name, first: 200) {{ nodes {{ {fields} }} }} }}"""
        return self(document, **arguments)["nodes"]

    def erase(self, fields="erased", **arguments):
        document = f"""mutation ($scope: String, $reach: Reach! = SCOPE, $ids: [ID!], $filter: MemoryFilter,
                $olderThanDays: Float, $importanceBelow: Float, $pattern: String, $entity: String,
                $everything: Boolean! = false, $dryRun: Boolean! = false) {{
            erase(scope: $scope, reach: $reach, ids: $ids, filter: $filter, olderThanDays: $olderThanDays,
                importanceBelow: $importanceBelow, pattern: $pattern, entity: $entity,
                everything: $everything, dryRun: $dryRun) {{ {fields} }} }}"""
        result = self(document, **arguments)
        return result.get(fields, result)

    def feedback(self, verdict, ids=(), fields="strengthened weakened", **arguments):
        document = f"""mutation ($scope: String, $query: String, $ids: [ID!]!, $verdict: Verdict!,
                $factIds: [ID!], $entityIds: [ID!], $recallId: ID, $idempotencyKey: String) {{
            feedback(scope: $scope, query: $query, memoryIds: $ids, verdict: $verdict, factIds: $factIds,
                entityIds: $entityIds, recallId: $recallId, idempotencyKey: $idempotencyKey) {{ {fields} }} }}"""
        return self(document, verdict=verdict, ids=list(ids), **arguments)

    def edges(self, fields="weight", **arguments):
        """By their ends' labels. Only the value, for a single field."""
        document = f"""query ($scope: String, $reach: Reach! = SCOPE, $entity: String, $memoryId: ID,
                $kinds: [AssociationKind!]) {{
            associations(scope: $scope, reach: $reach, entity: $entity, memoryId: $memoryId, kinds: $kinds,
                first: 200) {{ nodes {{ source {{ label }} target {{ label }} {fields} }} }} }}"""
        found = {}
        for node in self(document, **arguments)["nodes"]:
            ends = sorted(node.pop(end)["label"] for end in ("source", "target"))
            found[" - ".join(ends)] = node.get(fields, node)
        return found

    def maintain(self, fields="edgesPruned edgesPromoted orphansCompensated", **arguments):
        document = f"""mutation ($scope: String, $reach: Reach! = SCOPE, $cycle: MaintenanceCycle! = LIGHT,
                $dryRun: Boolean! = false, $at: DateTime) {{
            maintain(scope: $scope, reach: $reach, cycle: $cycle, dryRun: $dryRun, at: $at) {{ {fields} }} }}"""
        report = self(document, **arguments)
        return report.get(fields, report)

    def mint(self, **key):
        made = self("mutation ($key: KeyInput!) { createKey(key: $key) { secret } }", key=key)
        return Api(self.url, made["secret"])


class LiveServer:
    def __init__(self, settings):
        self.settings = settings
        self.clock = Clock()
        self._loop = asyncio.new_event_loop()
        self._stack = contextlib.AsyncExitStack()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.run(self._start())
        return self

    def __exit__(self, *_):
        self.run(self._stack.aclose())

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def cypher(self, statement, **parameters):
        return self.run(self.resources.database.run_text(statement, **parameters))

    def await_judge(self, api):
        """Until this server has judged the tenant's short writes."""
        self.run(self.resources.judging_queue.finished(View(Scope(api.tenant, ""), subtree=True)))

    def everything_of(self, api):
        """Every property of a tenant's nodes and of their edges, as one text."""
        self.await_judge(api)
        rows = self.cypher(
            "MATCH (n) WHERE n.scope STARTS WITH $tenant OR n.key STARTS WITH $tenant OR n.tenant = $tenant "
            "RETURN labels(n) AS labels, n {.*, embedding: null} AS node, [(n)-[r]->() | r {.*}] AS edges",
            tenant=api.tenant,
        )
        return str(rows).lower()

    def new_tenant(self):
        resources = self.resources
        key, secret = self.run(
            keys.create_for_tenant(
                resources.database, uuid.uuid4().hex, None, Grant(), resources.limits, self.clock()
            )
        )
        api = Api(self.url, secret)
        api.tenant = key.tenant
        return api

    async def _start(self):
        settings, stack = self.settings, self._stack
        folder = DataFolder(settings.data)
        stack.enter_context(folder.claimed())
        loading = asyncio.create_task(
            asyncio.to_thread(load_analyser, settings.embedder, settings.extraction, settings.fetch)
        )
        self.backend = backend = await stack.enter_async_context(backend_for(settings, folder))
        analyser = stack.enter_context(contextlib.closing(await loading))
        self.resources = await open_resources(
            backend.database, analyser, settings.limits, settings.tuning, self.clock
        )
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = create_app(self.resources, settings)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_keep_alive=600))
        serving = asyncio.create_task(server.serve([listener]))

        @stack.push_async_callback
        async def stop():
            server.should_exit = True
            await serving
            await self.resources.judging_queue.stop()


def eventually(condition, seconds=180):
    """For another process, whose clock no test can set."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def said(text, day, **fields):
    """A memory whose id is its text."""
    return {"text": text, "id": text, "at": f"{day}T12:00:00Z", **fields}


def together(*names, **fields):
    """A memory that mentions these entities and no others."""
    return {"text": "noted", "entities": [{"name": name} for name in names], **fields}
