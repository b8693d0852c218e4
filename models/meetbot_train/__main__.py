"""`python -m meetbot_train`: a plan of teachers and a student, a step at a time."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import torch
import typer

from meetbot.geometry import Floats
from meetbot.text import clock
from meetbot_train import answers
from meetbot_train.evaluate import evaluate
from meetbot_train.export import export
from meetbot_train.fer import Split
from meetbot_train.hardware import best_device
from meetbot_train.loop import read_checkpoint
from meetbot_train.networks import ARCHITECTURES, ExpressionNet
from meetbot_train.pack import PACKED_SUFFIX, pack_weights
from meetbot_train.recipe import Recipe
from meetbot_train.sources import SplitName, load_split, load_splits, pack_faces
from meetbot_train.teaching import ask, examples_of
from meetbot_train.train import train

PACKED_FACES = "faces.npz"
Plan = Annotated[Path, typer.Argument(exists=True, help="Such as models/plan.toml.")]
Work = Annotated[Path, typer.Argument(help="A folder for checkpoints and packed files.")]
Data = Annotated[Path | None, typer.Option(help="fer2013.csv, an npz or class folders.")]
app = typer.Typer(add_completion=False, help=__doc__)


def _steps(plan: Path, on_gpu: bool) -> dict[str, dict[str, Any]]:
    """A step's network is its name unless it says otherwise."""
    contents = tomllib.loads(plan.read_text("utf-8"))
    steps = {}
    for name, table in contents["steps"].items():
        step = {"network": name} | contents.get("defaults", {}) | table
        for_cpu = step.pop("cpu", {})
        steps[name] = step if on_gpu else step | for_cpu
    return steps


def _answers_file(plan: Path, name: str) -> Path:
    return plan.parent / "answers" / (name + answers.SUFFIX)


def _recipe(name: str, step: dict[str, Any], plan: Path, work: Path) -> Recipe:
    """Teachers teach in person if their checkpoints are all at hand, else by their answers."""
    names = step.get("teachers", [])
    teachers = [_answers_file(plan, teacher) for teacher in names]
    if unfinished := [path.stem for path in teachers if not path.exists()]:
        raise typer.BadParameter(f"{name} needs {unfinished[0]}. Run that step first.")
    if all((work / f"{teacher}.pt").exists() for teacher in names):
        teachers = [work / f"{teacher}.pt" for teacher in names]
    packed = work / (name + PACKED_SUFFIX)
    step = step | {"teachers": teachers, "packed": packed if packed.exists() else None}
    return Recipe(**step)


def _keep_answers(checkpoint: Path, recipe: Recipe, splits: list[Split], target: Path) -> None:
    saved, device = read_checkpoint(checkpoint), best_device()
    net = ExpressionNet.of(saved).on(device)

    def both_ways(split: Split) -> Floats:
        examples = examples_of(split, recipe.landmarks)
        mirrored = examples._replace(faces=examples.faces.flip(3))
        return ((ask(net, examples) + ask(net, mirrored)) / 2).cpu().numpy()

    where = torch.cuda.get_device_name() if device.type == "cuda" else device.type
    epochs = recipe.steady_epochs + recipe.epochs
    trained = f"{epochs} epochs at {net.size} px in {clock(saved['seconds'])} on {where}"
    target.parent.mkdir(exist_ok=True)
    answers.write_answers(target, [(split, both_ways(split)) for split in splits], trained)


@app.command()
def run(
    plan: Plan,
    work: Work,
    only: Annotated[list[str] | None, typer.Option(help="Just this step. Repeatable.")] = None,
    data: Data = None,
) -> None:
    """Train each step whose answers are not yet beside the plan. It can be stopped at any time."""
    steps = _steps(plan, best_device().type == "cuda")
    if unknown := set(only or ()) - set(steps):
        raise typer.BadParameter(f"{plan} has no step {min(unknown)}. It has {', '.join(steps)}.")
    work.mkdir(parents=True, exist_ok=True)
    if not data and (work / PACKED_FACES).exists():
        data = work / PACKED_FACES
    splits = load_splits(data, "Training", "PublicTest", "PrivateTest")
    for name in only or steps:
        if (kept := _answers_file(plan, name)).exists():
            print(f"{name}: done")
            continue

        def log(line: str, name: str = name) -> None:
            print(f"{name}: {line}", flush=True)

        recipe, checkpoint = _recipe(name, steps[name], plan, work), work / f"{name}.pt"
        train(splits[0], splits[1], recipe, checkpoint, log)
        if recipe.teachers:
            export(checkpoint, splits[0], checkpoint.with_suffix(".onnx"))
        _keep_answers(checkpoint, recipe, splits, kept)
        log(answers.how_trained(kept))


@app.command()
def pack(plan: Plan, work: Work, data: Data = None) -> None:
    """Write the faces and weights that a GPU with no network needs, each under 64 MiB."""
    work.mkdir(parents=True, exist_ok=True)
    pack_faces(data, work / PACKED_FACES)
    for name, step in _steps(plan, on_gpu=True).items():
        from_timm = isinstance(ARCHITECTURES[step["network"]].source, str)
        if from_timm and step.get("pretrained", True) and not _answers_file(plan, name).exists():
            net = ExpressionNet(step["network"], pretrained=True, size=step.get("size"))
            pack_weights(net.backbone.state_dict(), work / (name + PACKED_SUFFIX))


@app.command()
def table(
    plan: Plan, split: Annotated[SplitName, typer.Option()] = "PublicTest", data: Data = None
) -> None:
    """Score the finished steps and the plan's ensembles, from their answers."""
    faces = load_split(split, data)
    ensembles = tomllib.loads(plan.read_text("utf-8")).get("ensembles", {})
    alone = {name: [name] for name in _steps(plan, on_gpu=True)}
    for name, members in (alone | ensembles).items():
        files = [_answers_file(plan, member) for member in members]
        if all(file.exists() for file in files):
            result = evaluate(files, faces)
            row = (
                "FER2013 {fer2013:.1f} ({fer2013_without_repeats:.1f}), F1 {f1:.2f}, "
                "FER+ {ferplus_majority:.1f}"
            ).format(f1=result["fer2013"]["f1"], **result["accuracy"])
            print(f"{name:20} {row}  {answers.how_trained(files[0]) if name in alone else ''}")


if __name__ == "__main__":
    app()
