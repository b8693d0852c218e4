import numpy as np

from bench.data import padded
from meetbot.faces.expression import ExpressionModel, framed
from meetbot.faces.reader import FaceReader
from meetbot_train.evaluate import evaluate
from meetbot_train.sources import load_split


def test_the_shipped_model_is_accurate(data):
    accuracy = evaluate((), load_split("PublicTest")[:400])["accuracy"]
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
