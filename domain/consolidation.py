"""Settings."""

from domain.settings import Section


class ConsolidationSettings(Section):
    pass
