"""Fits the filter of small talk."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from extraction.changes.small_talk import FEATURES, features_of
from training.changes.data import Data

_STATEMENTS_LOST = 0.004
"""The share of statements in changes that the filter may take for small talk."""


def examples(data: Data) -> list[tuple[str, bool, int]]:
    """Each text, whether it is a statement, and the number of its group or chat."""
    stated = [
        (text, True, number)
        for number, group in enumerate(data.groups)
        if group.changes
        for text in (group.earlier, *group.changes)
    ]
    chatted = [
        (each.text, each.states, -number)
        for number, chat in enumerate(data.chats, 1)
        for each in chat.statements
    ]
    return stated + chatted


def fit(data: Data) -> NDArray[np.float32]:
    texts, labels, owners = map(np.array, zip(*examples(data), strict=True))
    rows = [features_of(text) for text in texts]
    values = [len(row) ** -0.25 for row in rows for _ in row]
    bounds = np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((values, np.concatenate(rows), bounds), (len(rows), FEATURES))
    model = LogisticRegression(C=2, max_iter=1000)
    unseen = cross_val_predict(
        model, matrix, labels, groups=owners, cv=GroupKFold(), method="decision_function"
    )
    bar = np.quantile(unseen[labels & (owners >= 0)], _STATEMENTS_LOST)
    model.fit(matrix, labels)
    return np.append(model.coef_[0], model.intercept_ - bar).astype(np.float32)
