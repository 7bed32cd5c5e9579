"""Settings."""

from domain.settings import Section


class MemorySettings(Section):
    pass
