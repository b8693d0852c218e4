"""Where the shipped weights are. MODEL_CARD.md describes them."""

from pathlib import Path

_FOLDER = Path(__file__).parent

EXPRESSION = _FOLDER / "expression.onnx"
FASTER_RCNN = _FOLDER / "faster_rcnn.onnx"
BLAZEFACE_FULL = _FOLDER / "mediapipe" / "face_detection_full_range_sparse.tflite"
BLAZEFACE_SHORT = _FOLDER / "mediapipe" / "face_detection_short_range.tflite"
MESH_TRUNK = _FOLDER / "mediapipe" / "mesh_trunk.tflite"
MESH_EYES = _FOLDER / "mediapipe" / "mesh_eyes.tflite"
MESH_EYE_REGIONS = _FOLDER / "mediapipe" / "mesh_eyes.json"
