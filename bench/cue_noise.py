"""What the pipeline measures on the clips at tile size: the cue simulator's NOISE."""

import numpy as np

from bench.data import clip, clip_names, cues_of
from meetbot.geometry import Floats
from meetbot.settings import Settings
from meetbot.vision import Vision

TILE_HEIGHT = 144
FRAMES_PER_CLIP = 40
BLINK = 0.6


def main() -> None:
    with Vision(Settings(signals="behaviour")) as vision:
        measured = {}
        for name in clip_names():
            frames = clip(name, TILE_HEIGHT)
            measured[name] = cues_of(vision, frames[:: -(-len(frames) // FRAMES_PER_CLIP)])

    def clips(*states: str) -> list[Floats]:
        chosen = (cues for name, cues in measured.items() if name.split("-")[1] in states)
        return [
            np.array(
                [
                    (c.yaw, c.line_of_sight - c.yaw, c.pitch, c.eye_gap, c.mouth_width)
                    for c in cues
                    if c
                ]
            )
            for cues in chosen
        ]

    def lost(*states: str) -> float:
        return float(
            np.mean(
                [c is None for n, cs in measured.items() if n.split("-")[1] in states for c in cs]
            )
        )

    np.set_printoptions(precision=3, suppress=True)
    facing = clips("facing", "speaking")
    rests = np.array([np.median(one, axis=0) for one in facing])
    blinks = np.concatenate([one[:, 3] < BLINK * np.median(one[:, 3]) for one in facing])
    print("Columns: yaw, the irises' angle, pitch, eye gap, mouth width")
    print("rest", rests.mean(axis=0), "between people", rests.std(axis=0))
    print("within the noisiest clip", np.max([one.std(axis=0) for one in facing], axis=0))
    print(f"blinks {blinks.mean():.3f}, lost while facing {lost('facing', 'speaking'):.3f}")
    for state in ("away", "side", "shut", "down", "smiling", "frowning"):
        rows = np.concatenate(clips(state))
        rows[:, :2] *= np.sign(rows[:, :1])
        print(state, rows.mean(axis=0), "spread", rows.std(axis=0), f"lost {lost(state):.3f}")


if __name__ == "__main__":
    main()
