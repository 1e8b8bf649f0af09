"""The public module, on pictures whose descriptors follow from their geometry."""

import doctest
import json

import numpy as np
import pytest
from mpeg7.twins import flat, noise, patches
from PIL import Image

from sketchfind import mpeg7
from sketchfind.errors import InputError, UnreadableFile


def test_the_example_in_the_module():
    assert doctest.testmod(mpeg7) == (0, 3)


def test_paths_images_and_arrays_agree(tmp_path):
    pixels, path = patches(0, 75, 90), tmp_path / "patches.png"
    Image.fromarray(pixels).save(path)
    description = mpeg7.describe(pixels)
    assert (description["width"], description["height"], description["mode"]) == (90, 75, "RGB")
    assert mpeg7.describe(Image.fromarray(pixels)) == description
    assert mpeg7.describe(path) == {"file": str(path), **description}
    assert mpeg7.describe(pixels[..., 0])["mode"] == "L"


def test_single_descriptors_are_parts_of_the_description():
    pixels = patches(1, 75, 90)
    description = mpeg7.describe(pixels)
    assert mpeg7.colour_structure(pixels, bins=64) == description["csd64"]
    assert mpeg7.scalable_colour(pixels, coefficients=16, dropped_bits=3) == description["scd256_drop3"][:16]
    assert mpeg7.colour_layout(pixels) == description["cld_6_3_3"]
    assert mpeg7.colour_layout(pixels, luminance=64, chrominance=64) == description["cld_64"]
    assert mpeg7.edge_histogram(pixels) == description["ehd"]
    assert mpeg7.dominant_colour(pixels) == description["dcd"]


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 2), (7, 7), (1, 300), (3000, 1), (5, 90), (69, 71), (1, 140_000)]
)
def test_tiny_and_thin_pictures_have_every_descriptor(shape):
    description, other = mpeg7.describe(noise(2, *shape)), mpeg7.describe(flat(0))
    assert json.loads(json.dumps(description, allow_nan=False)) == description
    assert any(description["csd256"])
    for kind in mpeg7.KINDS:
        assert mpeg7.distance(kind, description, description) == 0
        assert 0 <= mpeg7.distance(kind, description, other) < np.inf


@pytest.mark.parametrize("shape", [(1, 1), (2, 500), (300, 500)])
@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (200, 30, 90)])
def test_a_flat_picture_is_one_colour_at_any_size(shape, colour):
    description = mpeg7.describe(flat(colour, *shape))
    assert sorted(description["csd256"]) == [0] * 255 + [255]
    assert description["scd256"] == mpeg7.scalable_colour(flat(colour))
    assert all(codes[1:] == [16] * 63 for codes in description["cld_64"].values())
    assert description["ehd"] == [0] * 80
    assert description["dcd"]["colours"] == [{"percentage": 31, "rgb": list(colour), "variance": [0, 0, 0]}]


@pytest.mark.parametrize("count", [2, 3, 5, 8])
def test_few_colours_are_all_found(count):
    colours = [[255 * (number >> bit & 1) for bit in range(3)] for number in range(count)]
    palette = mpeg7.dominant_colour(np.concatenate([flat(colour) for colour in colours]))
    assert sorted(colour["rgb"] for colour in palette["colours"]) == sorted(colours)
    assert {colour["percentage"] for colour in palette["colours"]} == {31 // count}
    assert palette["spatial_coherency"] == 30


def test_colour_structure_tells_scattered_from_gathered():
    gathered, scattered = flat(0), flat(0)
    gathered[30:40, 30:40] = scattered[::8, ::8] = 255
    assert mpeg7.scalable_colour(gathered) == mpeg7.scalable_colour(scattered)
    assert mpeg7.colour_structure(gathered)[255] < mpeg7.colour_structure(scattered)[255] == 255


@pytest.mark.parametrize(
    ("edge_type", "block"),
    [
        (0, [[0, 2], [0, 2]]),
        (1, [[0, 0], [2, 2]]),
        (2, [[2, 1], [1, 0]]),
        (3, [[1, 2], [0, 1]]),
        (4, [[2, 0], [0, 2]]),
    ],
)
def test_each_edge_type(edge_type, block):
    codes = mpeg7.edge_histogram(np.tile(100 * np.uint8(block), (40, 40)))
    assert codes == [7 * (each == edge_type) for each in range(5)] * 16


def test_a_small_picture_is_enlarged_for_its_edges():
    stripes = np.tile(np.uint8([0, 255]), (20, 10))
    assert np.reshape(mpeg7.edge_histogram(stripes), (16, 5)).any(axis=0).tolist() == [True] + [False] * 4


def test_layout_follows_the_light():
    bright_left = flat(50)
    bright_left[:, :40] = 200
    _, across, down, *_ = mpeg7.colour_layout(bright_left)["y"]
    assert across > down == 16


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mpeg7.colour_structure(flat(0), bins=100), "256, 128, 64, 32, not 100"),
        (lambda: mpeg7.scalable_colour(flat(0), dropped_bits=-1), "0 to 8"),
        (lambda: mpeg7.colour_layout(flat(0), luminance=0), "1 to 64"),
        (lambda: mpeg7.distance("colour", {}, {}), "dcd_variance"),
        (lambda: mpeg7.distance("dcd_variance", {}, {}), 'needs "dcd"'),
        (lambda: mpeg7.distance("scd64", {"scd64": [0] * 64}, {"scd64": [0]}), "length"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UnreadableFile, match="gone"):
        mpeg7.describe(tmp_path / "gone.png")
