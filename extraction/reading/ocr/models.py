"""StyledText the PP-OCR models that RapidOCR's wheel carries: one finds lines of text, and one reads them.

They are run directly, not through RapidOCR's pipeline, because highlights need the place of each
character, and because that pipeline downloads any model that it misses.
"""

from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from extraction.reading.ocr.pixels import Pixels, blobs, runs_of, tightest_box

_FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_HEIGHT = 48  # of the reader's input
_MAX_WIDTH = 4000


class Strip(NamedTuple):
    """A line of text: its centre and extent in pixels, and its slope in degrees clockwise."""

    x: float
    y: float
    length: float
    height: float
    angle: float


class Character(NamedTuple):
    text: str  # a space counts
    x: float  # of its middle, in pixels along the strip
    confidence: float


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    """Made on first use, since a session that is inherited through a fork can hang."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest page for good
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    return ["", *_session(_READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _run(name: str, pixels: Pixels, width: int, height: int) -> NDArray[np.float32]:
    shrinks = height < pixels.shape[0]
    method = Image.Resampling.HAMMING if shrinks else Image.Resampling.BILINEAR
    resized = np.asarray(Image.fromarray(pixels).resize((width, height), method), dtype=np.float32)
    batch = np.repeat((resized / 127.5 - 1)[None, None], 3, axis=1)
    output: NDArray[np.float32] = _session(name).run(None, {"x": batch})[0][0]
    return output


def find_strips(page: Pixels, zoom: float) -> list[Strip]:
    """`zoom` resizes the page for the model. Slopes are from -45 to 135 degrees."""
    height, width = (max(round(side * zoom / 32), 1) * 32 for side in page.shape)
    heat = _run(_FINDER, page, width, height)[0]
    mask = np.asarray(Image.fromarray(heat).resize(page.shape[::-1], Image.Resampling.BILINEAR)) > 0.3
    strips = []
    for x, y, length, thickness, angle in map(tightest_box, blobs(runs_of(mask))):
        if length < thickness:
            length, thickness, angle = thickness, length, angle + 90
        if thickness * zoom >= 2:
            # The model marks the core of a line, shrunk by its area over its perimeter.
            margin = 1.7 * length * thickness / (length + thickness)
            strips.append(Strip(x, y, length + margin, thickness + margin, (angle + 45) % 180 - 45))
    return strips


def read_strip(crop: Pixels) -> list[Character]:
    width = min(max(round(crop.shape[1] * _HEIGHT / crop.shape[0] / 8) * 8, 16), _MAX_WIDTH)
    steps = _run(_READER, crop, width, _HEIGHT)
    best = steps.argmax(axis=1)
    # Each step names a character or a blank, and a character may last several steps.
    starts = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
    pitch = crop.shape[1] / len(steps)
    return [
        Character(_alphabet()[best[i]], float((i + 0.5) * pitch), float(steps[i, best[i]])) for i in starts
    ]
