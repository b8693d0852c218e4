"""The words of a nudge: one line, with the reason and one thing to try."""

from meetbot.choices import IndexName
from meetbot.room.reading import Gap, Reading

_TO_TRY = {
    "are looking away": ("Try a question.", "Try a quick poll.", "Try a concrete example."),
    "have their eyes shut": ("Try a short stretch break.", "Try two minutes of talk in pairs."),
    "have left their seats": ("Try announcing a short break.",),
}


def span(seconds: float) -> str:
    if seconds < 55:
        return f"{max(10, round(seconds / 10) * 10)} seconds"
    return "a minute" if seconds < 90 else f"{round(seconds / 60)} minutes"


def _causes(reading: Reading) -> list[str]:
    """What the drifting people are doing, the commonest first."""
    away = reading.drifting - reading.shut - reading.gone
    counts = dict(zip(_TO_TRY, (away, reading.shut, reading.gone), strict=True))
    ranked = sorted(counts, key=lambda cause: -counts[cause])
    return [cause for cause in ranked if counts[cause]] or ranked[:1]


def reason(reading: Reading, index: IndexName, past: bool = False) -> str:
    doing = "score as disengaged" if index == "paper" else " or ".join(_causes(reading))
    if past:
        doing = doing.replace("are ", "were ").replace("have ", "had ").replace("score ", "scored ")
    return f"{reading.drifting} of {reading.scored} visible people {doing}"


def _subject(index: IndexName) -> str:
    return "The expression index" if index == "paper" else "Attention"


def _caveat(reading: Reading) -> str:
    strip = " Only a strip is in view." if reading.is_strip else ""
    few = f" Under a third of the class of {reading.everybody} can be seen."
    return strip + few if reading.sees_few else strip


def drop_text(reading: Reading, seconds: float, earlier_nudges: int, index: IndexName) -> str:
    ideas = _TO_TRY[_causes(reading)[0]]
    advice = ideas[earlier_nudges % len(ideas)]
    seen = f"{reason(reading, index)}.{_caveat(reading)}"
    return f"{_subject(index)} has been down for {span(seconds)}: {seen} {advice}"


def low_text(reading: Reading, since: str, index: IndexName) -> str:
    seen = f"{reason(reading, index)}.{_caveat(reading)}"
    return f"{_subject(index)} has been low {since}: {seen} {_TO_TRY[_causes(reading)[0]][0]}"


def heads_down_text(reading: Reading) -> str:
    seen = reading._replace(scored=max(reading.down, reading.cameras or 0))
    return (
        f"{reading.down} people have had their heads down for over four minutes. That may be "
        f"notes or phones.{_caveat(seen)} If you asked for it, give !task."
    )


def monologue_text(seconds: float) -> str:
    return f"One person has been talking for {span(seconds)}. Try inviting another voice."


def gap_text(gap: Gap) -> str:
    return f"{gap.cause}, so attention is not being measured. {gap.remedy}"
