"""`meetbot inspect`: what the bot sees in a picture, and reads in a transcript or chat."""

import json
import mimetypes
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meetbot.choices import IndexName
from meetbot.cli import options
from meetbot.cli.terminal import ask_about_the_eu, complain, in_one_line, say, settings_in, show
from meetbot.errors import MeetbotError
from meetbot.text import clock, counted

if TYPE_CHECKING:
    from meetbot.vision import Vision
    from meetbot.words.timing import Timing

_WORDS = {".txt", ".vtt", ".srt", ".sbv", ".docx", ".md"}


def _is_picture(path: Path) -> bool:
    """By its ending, so that a damaged picture is still called one, or else by its contents."""
    from PIL import Image

    if (mimetypes.guess_type(path)[0] or "").startswith("image/"):
        return True
    if path.suffix.lower() in _WORDS or not path.is_file():
        return False
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


def _line(tile: dict[str, Any]) -> str:
    face = tile["face"]
    if not face:
        return str(tile["sight"])
    looks = f"  {max(face['expression'], key=face['expression'].get)}" if face["expression"] else ""
    line = "engagement {engagement:.2f}  eyes {eyes_open:.2f}  yaw {yaw:+3.0f}  pitch {pitch:+3.0f}"
    return line.format(**face) + looks


def _outputs(output: Path | None, images: list[Path]) -> list[Path | None]:
    if not output:
        return [None] * len(images)
    if output.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise MeetbotError(f"{output} has no picture ending. End the name in .png or .jpg.")
    numbered = [output.with_stem(f"{output.stem}-{n + 1}") for n in range(len(images))]
    outputs = numbered if len(images) > 1 else [output]
    if {path.resolve() for path in outputs} & {path.resolve() for path in images}:
        raise MeetbotError(f"--output {output} would overwrite an input. Choose another name.")
    return [*outputs]


def _show_picture(
    vision: "Vision", index: IndexName, path: Path, single: bool, as_json: bool, target: Path | None
) -> None:
    import cv2

    from meetbot.home import write_private
    from meetbot.inspection import census, describe, overlay
    from meetbot.sources.picture import read_picture

    image = read_picture(path)
    views = vision.inspect(image, single)
    tiles = [describe(view, index) for view in views]
    if as_json:
        typer.echo(json.dumps({"file": str(path), "tiles": tiles, "share": vision.share}))
    else:
        show(f"{path}: {census(views, vision.share)}")
        for number, tile in enumerate(tiles, 1):
            show(f"{number:4}  {_line(tile)}")
    if target:
        drawn = overlay(image, views, index, vision.share)
        write_private(target, cv2.imencode(target.suffix, drawn)[1].tobytes())


def _show_words(path: Path, timing: "Timing", as_json: bool) -> None:
    from meetbot.meeting import Meeting
    from meetbot.words.files import Contents, read_either
    from meetbot.words.timing import place
    from meetbot.words.words import Words

    kind, parsed = read_either(path)
    if kind == "transcript":
        timing = timing._replace(offset=None, session=None)
    lines, names, problems = place(parsed, kind, timing)
    spoken, typed = (lines, []) if kind == "transcript" else ([], lines)
    meeting = Meeting("", live=False, signals="behaviour", index="attention", sensitivity="normal")
    words = Words.of(meeting, Contents(spoken, typed, names, problems))
    lines = [*words.spoken, *words.typed]
    quoted = [(line.start, words.redact(line.text)) for line in lines]
    voices = len({line.speaker for line in lines} - {""})
    for problem in problems:
        say(f"{path}: {problem}")
    if as_json:
        listed = [{"t": round(t, 3), "text": text} for t, text in quoted]
        typer.echo(json.dumps({"file": str(path), "kind": kind, "lines": listed, "voices": voices}))
        return
    show(
        f"{path}: a {kind} with {counted(len(quoted), 'line')} and {counted(voices, 'named voice')}"
    )
    for t, text in quoted:
        show(f"{clock(t):>8}  {text}")


def inspect(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Pictures, transcripts or chats.")
    ],
    single: Annotated[bool, typer.Option("--single", help="Take each image as one tile.")] = False,
    as_json: options.Json = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PICTURE", help="Draw what was seen.")
    ] = None,
    started: options.Started = None,
    chat_offset: options.ChatOffset = None,
    chat_session: options.ChatSession = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    model: options.Model = None,
    device: options.Device = None,
    grid: options.Grid = None,
    region: options.Region = None,
) -> int:
    """Show the tiles and faces in a picture, or what may be quoted from a transcript or chat."""
    from meetbot.words.timing import Timing, parse_offset, parse_started

    timing = Timing(
        started=parse_started(started) if started else None,
        offset=parse_offset(chat_offset) if chat_offset else None,
        session=chat_session,
    )
    images = [path for path in paths if _is_picture(path)]
    if output and not images:
        raise MeetbotError(
            "--output draws a picture. For a transcript or chat, redirect the output."
        )
    targets, status = dict(zip(images, _outputs(output, images), strict=True)), 0
    with ExitStack() as stack:
        if images:
            from meetbot.settings import load_settings
            from meetbot.vision import Vision

            ask_about_the_eu()
            settings = load_settings(**settings_in(context))
            vision = stack.enter_context(Vision(settings))
        for path in paths:
            try:
                if path in targets:
                    _show_picture(vision, settings.index, path, single, as_json, targets[path])
                else:
                    _show_words(path, timing, as_json)
            except (MeetbotError, OSError) as error:
                complain(in_one_line(error))
                status = 1
    return status
