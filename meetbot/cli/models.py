"""`meetbot train` and `meetbot evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from meetbot.cli import options
from meetbot.cli.terminal import say, show
from meetbot.errors import MeetbotError

Network = Literal[
    "resnet50",
    "resnet50-narrow",
    "cnn7",
    "cnn9",
    "deep-cnn",
    "vgg16",
    "vgg19",
    "inception-v3",
    "inception-resnet-v2",
    "xception",
    "densenet",
    "efficientnet-b2",
    "dinov2-small",
    "dinov2-base",
    "faster-rcnn",
]
Data = Annotated[
    Path | None, typer.Option(help="fer2013.csv, an npz or class folders. See the manual.")
]
_HEADS = {"fer2013": "FER2013", "ferplus": "FER+"}


def train(
    checkpoint: Annotated[Path, typer.Argument(help="Run again with it to carry on.")],
    network: Annotated[
        Network | None,
        typer.Option(metavar="NAME", help="By default the one started from, or resnet50."),
    ] = None,
    data: Data = None,
    steady_epochs: Annotated[int, typer.Option(min=0, help="At a small size and steady rate.")] = 4,
    epochs: Annotated[int, typer.Option(min=0, help="Then at full size, as the rate falls.")] = 4,
    steps: Annotated[int, typer.Option(min=1, help="For faster-rcnn, instead of epochs.")] = 2000,
    rate: Annotated[float | None, typer.Option(min=0, max=1, help="Of the backbone.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    start_from: Annotated[
        Path | None, typer.Option(help="A checkpoint, or an exported resnet50.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="No ImageNet.")] = False,
    landmarks: Annotated[bool, typer.Option("--landmarks", help="Fuse their geometry.")] = False,
    teacher: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A model to distil. Repeatable.")
    ] = None,
) -> None:
    """Train a model, and write it beside CHECKPOINT as .onnx. Needs the extra "train"."""
    from meetbot_train.fer import data_folder
    from meetbot_train.recipe import Recipe
    from meetbot_train.sources import load_splits

    try:
        from meetbot_train import export
        from meetbot_train import train as trainer
        from meetbot_train.detector import examples
        from meetbot_train.detector import train as detector
    except ImportError:
        raise MeetbotError('Training needs the extra "train". Install meetbot with it.') from None

    output = checkpoint.with_suffix(".onnx")
    if output == checkpoint or not checkpoint.parent.is_dir():
        raise MeetbotError(f"{checkpoint} cannot be a checkpoint. Name a .pt file in a folder.")
    name = network or trainer.network_of(checkpoint if checkpoint.exists() else start_from)
    if name == "faster-rcnn":
        faces = examples.load_examples(data or data_folder() / "head_pose")
        detector.train(faces, steps, seed, not from_scratch, checkpoint, say)
        detector.export(checkpoint, faces, output)
    else:
        training, choosing = load_splits(data, "Training", "PublicTest")
        recipe = Recipe(
            network=name,
            steady_epochs=steady_epochs,
            epochs=epochs,
            seed=seed,
            rate=rate,
            landmarks=landmarks,
            pretrained=not from_scratch,
            start_from=start_from,
            teachers=teacher or (),
        )
        trainer.train(training, choosing, recipe, checkpoint, say)
        export.export(checkpoint, training, output)
    show(f"Model: {output}")


def _lines(result: dict[str, Any]) -> list[str]:
    accuracy = result["accuracy"]
    lines = [
        f"{name:18} {value:6.2f}%  ({accuracy[name + '_without_repeats']:.2f}% without repeats)"
        for name, value in accuracy.items()
        if not name.endswith("repeats")
    ]
    for head, title in _HEADS.items():
        lines += ["", f"{title:10} precision  recall    F1  faces"]
        row = "{precision:9.2f}  {recall:6.2f}  {f1:4.2f}  {faces:5}"
        lines += [f"{name:10} {row.format(**one)}" for name, one in result[head]["classes"].items()]
        lines.append(f"F1, weighted by faces: {result[head]['f1']:.2f}")
        lines.append(f"Expected calibration error: {result[head]['calibration_error']:.3f}")
    if conditions := result.get("robustness"):
        lines += ["", *(f"{name:24} {value:6.2f}%" for name, value in conditions.items())]
    return lines


def evaluate(
    model: options.Model = None,
    data: Data = None,
    split: Annotated[
        Literal["PublicTest", "PrivateTest"],
        typer.Option(help="Choose on PublicTest, and only report PrivateTest."),
    ] = "PublicTest",
    robustness: Annotated[
        bool,
        typer.Option("--robustness", help="Also with faces shrunk, blurred, dimmed and so on."),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PICTURE", help="The confusion matrices."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Score an expression model, or several as an ensemble. The shipped one by default."""
    from meetbot_train import evaluate as scoring
    from meetbot_train.confusion import draw_confusion
    from meetbot_train.sources import load_split

    if output and output.suffix.lower() not in (".png", ".jpg", ".svg", ".pdf"):
        raise MeetbotError(f"{output} has no picture ending. End the name in .png.")
    faces = load_split(split, data)
    result = scoring.evaluate(model or (), faces)
    if robustness:
        result["robustness"] = scoring.robustness(model or (), faces)
    if output:
        draw_confusion(result, output)
    for line in [json.dumps(result)] if as_json else _lines(result):
        show(line)
