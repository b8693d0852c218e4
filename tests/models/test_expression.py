import importlib.util

import cv2
import numpy as np
import pytest

import meetbot_models
from bench.data import padded
from meetbot.faces.expression import ExpressionModel, framed
from meetbot.faces.reader import FaceReader
from meetbot_train.evaluate import evaluate
from meetbot_train.fer import Split, load_split
from tests.support.needs import need


def first(split, count):
    return Split(*(column[:count] for column in vars(split).values()))


def test_the_shipped_model_is_accurate(data):
    accuracy = evaluate(meetbot_models.EXPRESSION, first(load_split("PublicTest"), 400))
    assert accuracy["fer2013"] > 62
    assert accuracy["ferplus_majority"] > 85


def test_run_time_crops_frame_the_face_as_training_crops_do(data):
    reader, before, after = FaceReader(), [], []

    def points(crop):
        faces = reader.search(padded(crop, 24, 24))
        return faces[0].points if faces else None

    for image in load_split("Training").images[400:480]:
        if (original := points(image)) is not None and (
            again := points(framed(padded(image, 24, 24), original))
        ) is not None:
            before.append(original[[33, 263, 13], :2])
            after.append(again[[33, 263, 13], :2])
    assert len(after) > 60
    assert np.abs(np.median(before, axis=0) - np.median(after, axis=0)).max() < 1.5  # of 48 pixels


def test_exposure_hardly_changes_the_answer(data):
    faces = load_split("PublicTest").images[:32]
    bright, dim = (ExpressionModel()(batch)[0].argmax(axis=1) for batch in (faces, faces // 3))
    assert np.mean(bright == dim) > 0.85


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_training_resumes_exactly_and_exports_a_model_that_runs(tmp_path, monkeypatch, rng):
    need(importlib.util.find_spec("torch"), "the train extra")
    import torch

    from meetbot_train import export, train

    monkeypatch.setattr(train.ExpressionNet, "load_imagenet", lambda net: None)
    monkeypatch.setattr(train, "BATCH", 8)
    torch.set_num_threads(1)
    images = np.array(
        [cv2.resize(rng.integers(0, 255, (6, 6), np.uint8), (48, 48)) for _ in range(8)]
    )
    split = Split(images, np.arange(8) % 7, 10 * np.eye(8, dtype=np.float32), np.zeros(8, bool))
    recipe, whole, broken = (
        train.Recipe(1, 1, seed=0),
        tmp_path / "whole.pt",
        tmp_path / "broken.pt",
    )

    def interrupt(line):
        raise KeyboardInterrupt

    train.train(split, split, recipe, whole, print)
    with pytest.raises(KeyboardInterrupt):
        train.train(split, split, recipe, broken, interrupt)
    train.train(split, split, recipe, broken, print)
    torch.testing.assert_close(torch.load(broken)["net"], torch.load(whole)["net"])

    export.export(whole, split, tmp_path / "model.onnx")
    ferplus, fer2013 = ExpressionModel(tmp_path / "model.onnx")(images)
    assert (ferplus.shape, fer2013.shape) == ((8, 8), (8, 7))
    assert ferplus.sum(axis=1) == pytest.approx(np.ones(8), abs=1e-4)
    assert (tmp_path / "model.onnx").stat().st_size < 26e6
