"""Arguments that many fields take."""

from typing import Annotated

from strawberry import argument

from domain.core.scopes import Reach
from graphql_api.core.scalars import expose

expose(
    Reach,
    "Which scopes are included besides the one that is named.",
    SCOPE="None.",
    ANCESTORS="Its ancestors, as far as the key may read them.",
    SUBTREE="All below it.",
    ALL="Its ancestors and all below it.",
)

ScopePath = Annotated[
    str | None,
    argument(
        description='A path such as "shop/users/42". "" is the root. Default: the key\'s own.'
    ),
]
ReachArg = Annotated[Reach, argument(description="Which other scopes are included.")]
First = Annotated[int, argument(description="The size of the page.")]
After = Annotated[str | None, argument(description="The `endCursor` of the page before.")]
WriteReachArg = Annotated[Reach, argument(description="SCOPE or SUBTREE.")]
DryRun = Annotated[bool, argument(description="Only counts.")]
QueryText = Annotated[str, argument(description="Any text: words, a question or a prompt.")]
Limit = Annotated[int, argument(description="The most to return.")]
MinScore = Annotated[float, argument(description="Leaves out hits that score less.")]
NewestFirst = Annotated[bool, argument(description="True reads backwards.")]
SessionName = Annotated[str, argument(description="The session's name, as memories give it.")]
Wait = Annotated[
    bool, argument(description="False skips the models for now, and leaves what is stored pending.")
]
