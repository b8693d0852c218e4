"""A real X server, on whose screen a test can paint."""

import subprocess

import numpy as np


class Xvfb:
    def __init__(self, folder, width, height):
        self._folder, self._shape = folder, (height, width, 4)

    def __enter__(self):
        height, width, _ = self._shape
        options = f"-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {width}x{height}x24"
        self._server = subprocess.Popen(
            ["Xvfb", *options.split(), "-fbdir", self._folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.name = f":{int(self._server.stdout.readline())}"
        # The server keeps its screen in this file, after a header.
        dump = np.memmap(self._folder / "Xvfb_screen0", np.uint8, "r+")
        self._screen = dump[-height * width * 4 :].reshape(self._shape)
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate()

    def show(self, image):
        self._screen[:, :, :3] = image
