"""The trainer, on a few made-up faces."""

import json
from importlib.util import find_spec
from typing import get_args

import cv2
import numpy as np
import pytest

import meetbot
import meetbot_models
from bench.simulator.script import Act
from meetbot.cli.models import Network
from meetbot.faces.expression import ExpressionModel
from meetbot.faces.rcnn import FasterRcnn
from meetbot_train.sources import VOTE_COLUMNS, load_splits
from tests.support.needs import need
from tests.support.rooms import cast

NETWORKS = [name for name in get_args(Network) if name != "faster-rcnn"]
SPLITS = ["Training"] * 4 + ["PublicTest"] * 2 + ["PrivateTest"] * 2
BRIEFLY = ("--from-scratch", "--steady-epochs", 0, "--epochs", 1)


@pytest.fixture
def trainer():
    need(find_spec("timm"), "the train extra")
    import torch

    torch.set_num_threads(1)
    return torch


@pytest.fixture
def faces(rng):
    crops = [actor(Act.FACING, 0)[35:165, 127:257] for actor in cast(rng, 8)]
    return np.array([cv2.resize(cv2.cvtColor(one, cv2.COLOR_BGR2GRAY), (48, 48)) for one in crops])


@pytest.fixture
def fer_csv(tmp_path, faces):
    """Happy and neutral in turn. The last face repeats the first."""
    faces[-1] = faces[0]
    rows = (f"{(3, 6)[n % 2]},{' '.join(map(str, faces[n].ravel()))},{SPLITS[n]}" for n in range(8))
    votes = (f"{SPLITS[n]},x.png,{('0,10', '10,0')[n % 2]}{',0' * 8}" for n in range(8))
    (tmp_path / "fer2013.csv").write_text("\n".join(["emotion,pixels,Usage", *rows]))
    header = f"\ufeffUsage,Image name,{','.join(VOTE_COLUMNS).replace('nf', 'NF')}"
    (tmp_path / "fer2013new.csv").write_text("\r\n".join([header, *votes, ""]), "utf-8")
    return tmp_path / "fer2013.csv"


def test_the_published_files_and_class_folders_give_the_same_faces(fer_csv, faces, tmp_path):
    for n, face in enumerate(faces):
        split = {"Training": "train", "PublicTest": "val", "PrivateTest": "Test"}[SPLITS[n]]
        folder = tmp_path / "folders" / split / ("Happiness", "neutral")[n % 2]
        folder.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / f"{n}.png"), face)
    for source in (fer_csv, tmp_path / "folders"):
        training, test = load_splits(source, "Training", "PrivateTest")
        assert (len(training), test.images.tolist()) == (4, faces[6:].tolist())
        assert (test.labels.tolist(), test.votes.argmax(1).tolist()) == ([3, 6], [1, 0])
        assert test.repeats_training.tolist() == [False, True]
    (tmp_path / "fer2013new.csv").write_text("Usage\nTraining")
    with pytest.raises(meetbot.MeetbotError, match="row for row"):
        load_splits(fer_csv, "Training")


@pytest.mark.parametrize("network", NETWORKS)
def test_each_architecture_trains_a_step_exports_and_runs(
    trainer, command, fer_csv, tmp_path, rng, network
):
    arguments = "train", tmp_path / "net.pt", "--data", fer_csv, "--network", network
    assert command(*arguments, *BRIEFLY)[0] == 0
    cv2.imwrite(str(tmp_path / "tile.png"), cast(rng, 1)[0](Act.FACING, 0))
    out = command(
        "inspect", tmp_path / "tile.png", "--single", "--json", "--model", tmp_path / "net.onnx"
    )[1]
    assert sum(json.loads(out)["tiles"][0]["face"]["expression"].values()) == pytest.approx(1, 0.01)
    for name in ("net.pt", "net.onnx"):
        (tmp_path / name).unlink()


def test_training_resumes_exactly_and_only_as_what_it_was(trainer, fer_csv, tmp_path, monkeypatch):
    from meetbot_train import train

    monkeypatch.setattr("meetbot_train.loop.SAVE_EVERY_SECONDS", 0)
    splits, recipe = load_splits(fer_csv, "Training", "PublicTest"), train.Recipe("cnn9", 1, 1)
    whole, broken = tmp_path / "whole.pt", tmp_path / "broken.pt"

    def interrupt(line):
        if line.startswith("step"):
            raise KeyboardInterrupt

    train.train(*splits, recipe, whole, print)
    with pytest.raises(KeyboardInterrupt):
        train.train(*splits, recipe, broken, interrupt)
    assert trainer.load(broken)["step"] == 1
    train.train(*splits, recipe, broken, print)
    trainer.testing.assert_close(trainer.load(broken)["net"], trainer.load(whole)["net"])
    with pytest.raises(meetbot.MeetbotError, match="made with network cnn9"):
        train.train(*splits, train.Recipe("cnn7"), whole, print)


def test_the_shipped_model_can_be_started_from(trainer, command, fer_csv, faces, tmp_path):
    shipped, copy = meetbot_models.EXPRESSION, tmp_path / "copy.pt"
    options = "--data", fer_csv, "--start-from", shipped, "--steady-epochs", 0, "--epochs", 1
    assert command("train", copy, *options, "--rate", 1e-4)[0] == 0
    before, after = (
        ExpressionModel([p])(faces[:4])[0] for p in (shipped, copy.with_suffix(".onnx"))
    )
    assert after == pytest.approx(before, abs=0.15)
    status, _, err = command("train", tmp_path / "other.pt", *options, "--network", "cnn9")
    assert (status, "Start from a checkpoint" in err) == (1, True)


def test_a_student_with_landmarks_joins_an_ensemble_that_is_evaluated(
    trainer, command, fer_csv, faces, tmp_path
):
    student, shipped = tmp_path / "student.onnx", meetbot_models.EXPRESSION
    options = "--network", "cnn9", "--landmarks", "--teacher", shipped, "--data", fer_csv
    assert command("train", student.with_suffix(".pt"), *options, *BRIEFLY)[0] == 0
    geometry = np.ones((8, 23))
    each = [ExpressionModel([path])(faces, geometry)[0] for path in (student, shipped)]
    assert ExpressionModel([student, shipped])(faces, geometry)[0] == pytest.approx(sum(each) / 2)

    models, picture = ("--model", student, "--model", shipped), tmp_path / "confusion.png"
    out = command("evaluate", *models, "--data", fer_csv, "--robustness", "--json", "-o", picture)[
        1
    ]
    result = json.loads(out)
    assert result["accuracy"]["ferplus_majority"] == 50 * np.trace(result["ferplus"]["confusion"])
    assert result["robustness"]["clean"] == result["accuracy"]["ferplus_majority"]
    assert cv2.imread(str(picture)).std() > 10


def test_the_detector_trains_from_wider_faces_annotations(trainer, command, tmp_path, rng):
    from meetbot_train.detector.examples import load_examples

    pictures = tmp_path / "WIDER_train/images/0--Parade"
    pictures.mkdir(parents=True)
    for name in "ab":
        cv2.imwrite(str(pictures / f"{name}.jpg"), cast(rng, 1)[0](Act.FACING, 0))
    (tmp_path / "wider_face_split").mkdir()
    annotations = tmp_path / "wider_face_split/wider_face_train_bbx_gt.txt"
    annotations.write_text(
        "0--Parade/b.jpg\n0\n0 0 0 0 0 0 0 0 0 0 \n"
        "0--Parade/a.jpg\n2\n140 50 100 110 0 0 0 0 0 0 \n1 1 9 9 2 0 0 1 0 0 \n"
    )
    ((path, boxes),) = load_examples(annotations)
    assert (path.name, boxes.tolist()) == ("a.jpg", [[140, 50, 240, 160]])
    options = "--network", "faster-rcnn", "--data", annotations, "--steps", 1, "--from-scratch"
    assert command("train", tmp_path / "rcnn.pt", *options)[0] == 0
    found = FasterRcnn(tmp_path / "rcnn.onnx")(cv2.imread(str(path)))
    assert all(0 < score <= 1 for _, score in found)


@pytest.mark.parametrize("wrong", ["nothing.onnx", __file__, meetbot_models.FASTER_RCNN])
def test_a_wrong_model_file_gets_one_line(command, fer_csv, wrong):
    status, _, err = command("evaluate", "--model", wrong, "--data", fer_csv)
    assert (status, err.count("\n"), "meetbot train" in err) == (1, 1, True)


PLAN = """
[defaults]
steady_epochs = 0
epochs = 1
[steps]
cnn9 = {}
student = { network = "resnet50-narrow", teachers = ["cnn9"], epochs = 9, cpu = { epochs = 2 } }
[ensembles]
both = ["cnn9", "student"]
"""


@pytest.fixture
def plan(trainer, fer_csv, tmp_path):
    from typer.testing import CliRunner

    from meetbot_train.__main__ import app

    (tmp_path / "plan.toml").write_text(PLAN)

    def call(verb, *more):
        arguments = verb, tmp_path / "plan.toml", *more, "--data", fer_csv
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    return call


def test_a_plan_goes_on_from_its_teachers_answers_on_another_machine(plan, tmp_path):
    assert "needs cnn9" in plan("run", tmp_path / "first", "--only", "student")
    plan("run", tmp_path / "first", "--only", "cnn9")
    out = plan("run", tmp_path / "second")
    assert "cnn9: done" in out
    assert "student: 2 epochs" in out
    assert sorted(path.name for path in (tmp_path / "second").iterdir()) == [
        "student.onnx",
        "student.pt",
    ]
    assert [line.split()[0] for line in plan("table").splitlines()] == ["cnn9", "student", "both"]


def test_a_teacher_is_asked_about_each_view_once(trainer, plan, fer_csv, tmp_path):
    from meetbot_train.recipe import Recipe
    from meetbot_train.teaching import Curriculum

    plan("run", tmp_path / "work", "--only", "cnn9")
    (training,), asked = load_splits(fer_csv, "Training"), {}
    recipe = Recipe(teachers=[tmp_path / "work/cnn9.pt"], views=2, mixed=1)
    epochs = [Curriculum(training, recipe, asked).epoch(number) for number in range(3)]
    assert sorted(asked) == [0, 1]
    assert sorted(epochs[2].targets.tolist()) == sorted(asked[0].tolist())
    assert epochs[2].targets.sum(1).tolist() == pytest.approx([2] * 4, abs=0.01)


def test_answers_come_back_only_for_their_own_faces(fer_csv, tmp_path, rng):
    from meetbot_train.answers import read_answers, write_answers

    training, test = load_splits(fer_csv, "Training", "PrivateTest")
    heads = [rng.dirichlet(np.ones(classes), len(training)) for classes in (8, 7)]
    write_answers(tmp_path / "net.npz", [(training, np.hstack(heads))], "briefly")
    read = read_answers(tmp_path / "net.npz", training)
    assert np.hstack(read) == pytest.approx(np.hstack(heads), abs=0.01)
    with pytest.raises(meetbot.MeetbotError, match="no answers for these faces"):
        read_answers(tmp_path / "net.npz", test)


def test_packed_faces_and_weights_are_close_to_the_originals(trainer, fer_csv, tmp_path):
    from meetbot_train.pack import pack_weights, unpack_weights
    from meetbot_train.sources import pack_faces

    pack_faces(fer_csv, tmp_path / "faces.npz")
    (before,), (after,) = (load_splits(s, "Training") for s in (fer_csv, tmp_path / "faces.npz"))
    assert np.abs(before.images.astype(int) - after.images).mean() < 2
    assert after.all_votes.tolist() == before.all_votes.tolist()

    trainer.manual_seed(0)
    weights = {"large": trainer.randn(64, 64, 3, 3), "count": trainer.tensor(7)}
    pack_weights(weights, tmp_path / "weights.npz")
    trainer.testing.assert_close(
        unpack_weights(tmp_path / "weights.npz"), weights, atol=0.05, rtol=0
    )
    assert (tmp_path / "weights.npz").stat().st_size < weights["large"].numel()
