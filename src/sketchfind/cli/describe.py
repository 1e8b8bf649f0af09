"""`sketchfind describe`"""

import json as json_text
from pathlib import Path
from typing import Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import print_json, print_table


def describe(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE", help="Picture files.")],
    json: shared.Json = False,
) -> None:
    """Print the MPEG-7 descriptors of pictures, at their full size."""
    from sketchfind import mpeg7

    descriptions = [mpeg7.describe(image) for image in images]
    if json:
        print_json(descriptions)
        return
    for description in descriptions:
        print_table(
            [
                (key, value if isinstance(value, str) else json_text.dumps(value))
                for key, value in description.items()
            ]
        )
        print()
