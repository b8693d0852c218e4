"""Small pieces of wording that every output shares."""

from collections.abc import Sequence


def clock(seconds: float) -> str:
    """6:05, or 1:06:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def printable(text: str) -> str:
    """Users' text on one line, without the control characters that would drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def listed(parts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
