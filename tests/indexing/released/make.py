"""Makes `format-N.zip`: some drawn photos, and the index that a release made of them.

Run it with that release on the path, and the model at hand: `python make.py`.
"""

import os
import shutil
import sys
from pathlib import Path

from PIL import Image

from sketchfind import Library

sys.path.insert(0, str(Path(__file__).parents[2]))
import scenes

PLACE = Path("/tmp/sketchfind-release")
SIZE = 120, 90
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><rdf:Bag><rdf:li>harbour</rdf:li></rdf:Bag>
</dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"""

photos = PLACE / "photos"
(photos / "trip").mkdir(parents=True)
names = [
    "000.jpg",
    "001.jpg",
    "002.png",
    "IMG-20190812-WA0003.jpg",
    "trip/004.jpg",
    "trip/005.jpg",
    "006.jpg",
]
for seed, name in enumerate(names):
    exif = Image.Exif()
    if seed == 0:
        exif[0x010F], exif[0x0110] = "Leica", "M6"
        exif.get_ifd(0x8769)[0x9003] = "2015:06:01 12:00:00"
    scenes.photo(seed, size=SIZE).save(photos / name, exif=exif)
(photos / "006.jpg").write_bytes((photos / "006.jpg").read_bytes()[:-2])  # no end marker
(photos / "001.xmp").write_text(XMP)
(photos / "tags.csv").write_text('file,tags\n001.jpg,"sea; Curie, Marie"\ntrip/004.jpg,sky\n')
for path in photos.rglob("*"):
    os.utime(path, (1_600_000_000, 1_600_000_000))
with Library(PLACE / "index") as library:
    library.add(photos, tags=photos / "tags.csv")
    number = library.info().format
shutil.make_archive(str(Path(__file__).with_name(f"format-{number}")), "zip", PLACE)
shutil.rmtree(PLACE)
