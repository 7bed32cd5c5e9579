"""Tracebacks that are safe to log."""

import traceback


def traceback_of(error: BaseException) -> str:
    """An error's kind and frames, and its causes'. Never a message, which may quote a memory."""
    errors = [error]
    for each in errors:
        causes = [each.__cause__ or (None if each.__suppress_context__ else each.__context__)]
        causes += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        errors += [cause for cause in causes if cause is not None and cause not in errors]
    return "\nCaused by ".join(
        f"{_kind_of(each)}\n{''.join(traceback.format_tb(each.__traceback__))}".rstrip()
        for each in errors
    )


def _kind_of(error: BaseException) -> str:
    code = getattr(error, "code", None)
    from_neo4j = isinstance(code, str) and code.startswith("Neo.")
    return f"{type(error).__name__} ({code})" if from_neo4j else type(error).__name__
