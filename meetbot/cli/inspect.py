"""`meetbot inspect`: what the bot sees in a picture."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from meetbot.cli import options
from meetbot.cli.terminal import ask_about_the_eu, complain, settings_in, show
from meetbot.errors import MeetbotError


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


def inspect(
    context: typer.Context,
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...")],
    single: Annotated[bool, typer.Option("--single", help="Take each image as one tile.")] = False,
    as_json: options.Json = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PICTURE", help="Draw what was seen.")
    ] = None,
    signals: options.Signals = None,
    index: options.Index = None,
    detector: options.Detector = None,
    model: options.Model = None,
    device: options.Device = None,
    grid: options.Grid = None,
    region: options.Region = None,
) -> int:
    """Show the tiles and faces that meetbot sees in pictures."""
    import cv2

    from meetbot.inspection import census, describe, overlay
    from meetbot.settings import load_settings
    from meetbot.sources.picture import read_picture
    from meetbot.vision import Vision

    targets, status = _outputs(output, images), 0
    ask_about_the_eu()
    settings = load_settings(**settings_in(context))
    with Vision(settings) as vision:
        for path, target in zip(images, targets, strict=True):
            try:
                image = read_picture(path)
                views = vision.inspect(image, single)
            except MeetbotError as error:
                complain(str(error))
                status = 1
                continue
            tiles = [describe(view, settings.index) for view in views]
            if as_json:
                typer.echo(json.dumps({"file": str(path), "tiles": tiles, "share": vision.share}))
            else:
                show(f"{path}: {census(views, vision.share)}")
                for number, tile in enumerate(tiles, 1):
                    show(f"{number:4}  {_line(tile)}")
            if target:
                drawn = overlay(image, views, settings.index, vision.share)
                target.write_bytes(cv2.imencode(target.suffix, drawn)[1].tobytes())
    return status
