"""FRAMES.npy, TILES.npy and RESNET.onnx in; seconds and faces for each frame out.

What a first attempt would use on each tile: Haar, the `mediapipe` package's Face Mesh, and a
full-precision ResNet-50 at 224 px. It is told where the tiles are.
"""

import os
import sys
import time

import cv2
import cv2.data
import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

FRAMES = 7

haar = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
resnet, tiles, results = onnxruntime.InferenceSession(sys.argv[3]), np.load(sys.argv[2]), []
meshes = [FaceMesh(refine_landmarks=True) for _ in tiles]  # one each, so that they can track
for frame in np.load(sys.argv[1])[:FRAMES]:
    started, faces = time.perf_counter(), 0
    for mesh, (x, y, w, h) in zip(meshes, tiles, strict=True):
        tile = cv2.cvtColor(frame[y : y + h, x : x + w], cv2.COLOR_BGR2RGB)
        found = haar.detectMultiScale(cv2.cvtColor(tile, cv2.COLOR_RGB2GRAY), 1.1, 5)
        for left, top, side, _ in found[:1]:
            mesh.process(tile)
            face = tile[top : top + side, left : left + side]
            resnet.run(None, {"face": cv2.dnn.blobFromImage(face, 1 / 255, (224, 224))})
            faces += 1
    results.append((time.perf_counter() - started, faces))
np.save(sys.argv[4], results)
