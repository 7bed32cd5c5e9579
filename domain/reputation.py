"""Settings."""

from domain.settings import Section


class FeedbackSettings(Section):
    pass
