"""The stretches of a meeting that have no index, each with its cause."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from meetbot.room.reading import SETTLING, Gap, Reading

SHORTEST_GAP = 8.0  # a shorter one, as while a new layout is found, hides nothing
_LISTED_HOWEVER_SHORT = (Gap.PAUSED, Gap.TASK, Gap.REJOINING)


class GapSpan(NamedTuple):
    start: float
    end: float
    gap: Gap

    @property
    def seconds(self) -> float:
        return self.end - self.start


def commonest_cause(spans: Sequence[GapSpan]) -> Gap:
    seconds: Counter[Gap] = Counter()
    for span in spans:
        seconds[span.gap] += round(span.seconds)
    return seconds.most_common(1)[0][0] if seconds else Gap.TOO_FEW


def _pieces(readings: Sequence[Reading], ends: Sequence[float], duration: float) -> list[GapSpan]:
    """One for each reading without an index, and one for each wait that has no reading."""
    causes = [reading.gap for reading in readings]
    if len(readings) > SETTLING:  # the first few say nothing about the room
        causes[:SETTLING] = [cause and causes[SETTLING] for cause in causes[:SETTLING]]
    starts = [min(reading.t, duration) for reading in readings]
    pieces = [GapSpan(0.0, starts[0], Gap.HOLE)] if starts[0] >= SHORTEST_GAP else []
    for start, end, following, cause in zip(
        starts, ends, [*starts[1:], duration], causes, strict=True
    ):
        if cause:
            pieces.append(GapSpan(start, following, cause))
        elif end < following:
            pieces.append(GapSpan(end, following, Gap.HOLE))
    return pieces


def _unbroken(pieces: Sequence[GapSpan]) -> Iterator[list[GapSpan]]:
    run: list[GapSpan] = []
    for piece in pieces:
        if run and run[-1].end < piece.start:
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _joined(spans: Sequence[GapSpan]) -> list[GapSpan]:
    runs = (list(run) for _, run in itertools.groupby(spans, lambda span: span.gap))
    return [run[0]._replace(end=run[-1].end) for run in runs]


def _by_cause(stretch: Sequence[GapSpan]) -> list[GapSpan]:
    """A cause that held only for a moment is put down to its neighbour."""
    runs = _joined(stretch)
    lasting = [r for r in runs if r.seconds >= SHORTEST_GAP or r.gap in _LISTED_HOWEVER_SHORT]
    whole = GapSpan(runs[0].start, runs[-1].end, commonest_cause(runs))
    if not lasting:
        return [whole] if whole.seconds >= SHORTEST_GAP else []
    edges = itertools.pairwise([whole.start, *(run.start for run in lasting[1:]), whole.end])
    return _joined([GapSpan(a, b, run.gap) for (a, b), run in zip(edges, lasting, strict=True)])


def find_gaps(readings: Sequence[Reading], ends: Sequence[float], duration: float) -> list[GapSpan]:
    """`ends` says until when each reading stands."""
    pieces = _pieces(readings, ends, duration) if readings else []
    spans = [span for stretch in _unbroken(pieces) for span in _by_cause(stretch)]
    if pieces and not spans and all(reading.gap for reading in readings):
        return [GapSpan(pieces[0].start, duration, commonest_cause(pieces))]
    return spans
