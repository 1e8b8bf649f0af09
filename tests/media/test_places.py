import subprocess
import sys

import pytest

from sketchfind.media.metadata import Metadata, Place
from sketchfind.media.places import located


@pytest.mark.parametrize(
    ("position", "place"),
    [
        ((41.8902, 12.4922), ("Rome", "Lazio", "Italy")),
        ((48.8584, 2.2945), ("Paris", "Île-de-France", "France")),  # a suburb's centre is nearer
        ((48.8049, 2.1304), ("Versailles", "Île-de-France", "France")),
        ((40.758, -73.9855), ("New York City", "New York", "United States")),  # so is a district's
        ((42.305, -83.03), ("Windsor", "Ontario", "Canada")),  # across the river from Detroit
        ((-33.8568, 151.2153), ("Sydney", "New South Wales", "Australia")),
        ((-24.3, 132.9), ("", "Northern Territory", "Australia")),
        ((30.0, -40.0), ("", "", "")),
        ((-90.0, 180.0), ("", "", "")),
    ],
)
def test_places(position, place):
    assert located(Metadata(position=position)).place == place


def test_names_in_the_file_win():
    metadata = Metadata(position=(41.8902, 12.4922), place=Place("Roma"))
    assert located(metadata).place == ("Roma", "Lazio", "Italy")


def test_nothing_loads_without_a_position():
    code = "from sketchfind.media.places import *; located(Metadata()); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
