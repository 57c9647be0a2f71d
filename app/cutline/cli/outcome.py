"""What a command hands back, to be printed, reported or saved."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from cutline.charts.section import Section
    from cutline.study.study import Study


class Outcome(NamedTuple):
    """Each part is made only if it is asked for."""

    study: Callable[[], Study]
    as_json: Callable[[], dict[str, Any]]
    sections: Callable[[], Iterable[Section]]
