import numpy as np
import pytest
from PIL import Image, ImageDraw

from extraction.reading.ocr.pixels import blobs, runs_of, tightest_box
from extraction.reading.ocr.recognition import _rules


def test_pixels_that_touch_are_one_blob_and_rows_do_not_wrap_round():
    rows = ["#.#..#", "#.#...", ".#...#", "#....."]
    mask = np.array([[pixel == "#" for pixel in row] for row in rows])
    assert sorted(map(len, blobs(runs_of(mask)))) == [1, 1, 6]


def test_a_sloping_bar_gets_its_own_centre_sides_and_slope():
    ImageDraw.Draw(bar := Image.new("L", (300, 200))).rectangle((50, 90, 249, 109), fill=255)
    (blob,) = blobs(runs_of(np.asarray(bar.rotate(-10)) > 0))
    x, y, first, second, slope = tightest_box(blob)
    assert (x, y, *sorted((first, second))) == pytest.approx((149.5, 99.5, 20, 200), abs=1)
    assert slope % 90 == pytest.approx(10, abs=0.3)


def test_a_rule_on_a_crooked_scan_is_found_and_a_band_or_a_dash_is_not():
    draw = ImageDraw.Draw(page := Image.new("L", (600, 400), 255))
    for box in (100, 100, 499, 101), (100, 200, 499, 230), (100, 300, 150, 301):
        draw.rectangle(box, fill=0)
    crooked = page.rotate(-2, Image.Resampling.BICUBIC, center=(0, 0), fillcolor=255)
    (rule,) = _rules(np.asarray(crooked), 2, scale=2)
    assert rule == pytest.approx((50, 50, 250, 51), abs=1)
