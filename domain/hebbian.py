"""Settings."""

from domain.settings import Section


class EdgeSettings(Section):
    pass
