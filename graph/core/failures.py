"""What the driver's errors mean: for another try, for Neo4j's health, and for the caller."""

from enum import Enum

from neo4j import exceptions

from domain.core.errors import Conflict, SetupError, Unavailable

_DISCONNECTED = (exceptions.ServiceUnavailable, exceptions.SessionExpired, OSError)
_NEVER_CONNECTED = (
    "Couldn't connect to",
    "Unable to retrieve routing",
    "Failed to obtain connection",
)
"""The driver has no class for these, only the start of their messages."""
_LOST_RACES = ("DeadlockDetected", "EntityNotFound", "Outdated", "ConstraintsChanged", "NotALeader")
_STORAGE_FAILURES = ("DatabaseUnavailable", "ReadOnly", "DatabaseError.Transaction.")


class Outage(Enum):
    UNREACHABLE = "can't be reached"
    SILENT = "is not answering"
    FAILING = "can't store anything; its disk may be full"

    def refusal(self) -> Unavailable:
        return Unavailable(f"Neo4j {self.value}. Try again shortly")


class CommitInDoubt(Exception):
    """A write failed, for the reason in `__cause__`, at a point where it may have landed."""


def lost_a_race(error: BaseException) -> bool:
    """Whether Neo4j rolled the transaction back because of another, so a second try is safe."""
    return _has_code(error, *_LOST_RACES)


def may_pass(error: BaseException) -> bool:
    transient = isinstance(error, (*_DISCONNECTED, exceptions.TransientError))
    return transient or lost_a_race(error)


def was_refused(error: BaseException) -> bool:
    """Whether a commit that ended in this error surely changed nothing."""
    refused = isinstance(
        error, exceptions.ClientError | exceptions.ConnectionAcquisitionTimeoutError
    )
    unsent = isinstance(error, _DISCONNECTED) and str(error).startswith(_NEVER_CONNECTED)
    return lost_a_race(error) or refused or unsent


def suggested_outage(error: BaseException) -> Outage | None:
    """The outage that an error hints at. Only a probe can tell, as one connection may fail."""
    if isinstance(error, CommitInDoubt) and error.__cause__:
        return suggested_outage(error.__cause__)
    if isinstance(error, (*_DISCONNECTED, exceptions.ConnectionAcquisitionTimeoutError)):
        return Outage.UNREACHABLE
    if isinstance(error, exceptions.DatabaseError) or _has_code(error, *_STORAGE_FAILURES):
        return Outage.FAILING
    return None


def translated(error: Exception, outage: Outage | None) -> Exception | None:
    """The error to show the caller, or None if it is already ours or is a bug.

    None of these says that nothing was changed: one operation may be several transactions.
    """
    if isinstance(error, CommitInDoubt):
        return Unavailable("Neo4j didn't confirm a write, which may or may not have been stored")
    if outage and suggested_outage(error):
        return outage.refusal()
    if isinstance(error, TimeoutError) or _has_code(error, "TransactionTimedOut"):
        return Unavailable("Neo4j took longer than neo4j.timeout_seconds")
    if isinstance(error, exceptions.ConnectionAcquisitionTimeoutError):
        return Unavailable("Neo4j is too busy. Try again shortly")
    if may_pass(error) or _has_code(error, "Terminated", "LockClientStopped", *_STORAGE_FAILURES):
        return Unavailable("Neo4j broke off. Try again shortly")
    if lacks_an_index(error):
        return index_not_ready()
    if isinstance(error, exceptions.ConstraintError):
        return Conflict("Another write took one of these ids at the same moment")
    if isinstance(error, exceptions.AuthError):
        return SetupError(
            "Neo4j refused the login. Check SYNAPTOME_NEO4J_USER and SYNAPTOME_NEO4J_PASSWORD."
        )
    if _has_code(error, "DatabaseNotFound"):
        return SetupError("Neo4j has no such database. Check SYNAPTOME_NEO4J_DATABASE.")
    return None


def index_not_ready() -> Unavailable:
    return Unavailable("An index is being built, or needs `synaptome repair`")


def lacks_an_index(error: BaseException) -> bool:
    """Whether a query failed for want of an index, for which Neo4j has no code of its own."""
    searching = _has_code(error, "ProcedureCallFailed") and "no such fulltext" in str(error)
    planning = _has_code(error, "ExecutionFailed") and "Failed to fulfil the hints" in str(error)
    coded = _has_code(error, "IndexNotFound", "Statement.ConstraintVerificationFailed")
    return searching or planning or coded


def _has_code(error: BaseException, *parts: str) -> bool:
    return isinstance(error, exceptions.Neo4jError) and any(
        part in (error.code or "") for part in parts
    )
