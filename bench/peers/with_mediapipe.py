"""PICTURES.npz in; the `mediapipe` package's points for each face that it finds out, in pixels."""

import sys

import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh

meshes = {}
with FaceMesh(static_image_mode=True, refine_landmarks=True) as mesh:
    for name, bgr in np.load(sys.argv[1]).items():
        if faces := mesh.process(np.ascontiguousarray(bgr[:, :, ::-1])).multi_face_landmarks:
            meshes[name] = np.array([(p.x, p.y) for p in faces[0].landmark]) * bgr.shape[1::-1]
np.savez(sys.argv[2], **meshes)
