"""`python -m meetbot_train`: train, export and evaluate the expression model."""

import json
from pathlib import Path
from typing import Literal

import typer

import meetbot_models
from meetbot_train.fer import load_split

app = typer.Typer(no_args_is_help=True, add_completion=False)


@app.command()
def train(checkpoint: Path, coarse_epochs: int = 4, fine_epochs: int = 4, seed: int = 0) -> None:
    """Train on fer2013.npz in MEETBOT_DATA. Run it again to carry on from CHECKPOINT."""
    from meetbot_train import train as trainer

    recipe = trainer.Recipe(coarse_epochs, fine_epochs, seed)
    trainer.train(load_split("Training"), load_split("PublicTest"), recipe, checkpoint, typer.echo)


@app.command()
def export(checkpoint: Path, output: Path = meetbot_models.EXPRESSION) -> None:
    """Write CHECKPOINT as an int8 ONNX model."""
    from meetbot_train import export as exporter

    exporter.export(checkpoint, load_split("Training"), output)


@app.command()
def evaluate(
    split: Literal["PublicTest", "PrivateTest"] = "PublicTest",
    model: Path = meetbot_models.EXPRESSION,
) -> None:
    """Print an exported model's accuracy. Choose on PublicTest; only report PrivateTest."""
    from meetbot_train import evaluate as evaluator

    typer.echo(json.dumps(evaluator.evaluate(model, load_split(split))))


if __name__ == "__main__":
    app()
