from datetime import datetime
from typing import Literal

import pytest

from newscrawl.records import Link, Origin
from newscrawl.storage.field_types import stored_type


@pytest.mark.parametrize(
    ("hint", "kind"),
    [
        (list[str], list),
        (list[Origin], list),
        (list[Literal["quote", "heading"]], list),
        (list[dict[str, str]], dict),
        (list[Link], dict),
        (datetime | None, datetime),
        (Literal["news", "opinion"] | None, str),
    ],
)
def test_only_a_list_of_text_is_stored_as_an_array_and_other_lists_as_json(hint, kind):
    assert stored_type(hint) is kind
