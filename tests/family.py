"""Writes photos whose files say when, where, by what and of whom they were taken."""

from datetime import datetime

from PIL import ExifTags, Image

_XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
xmlns:ps="http://ns.adobe.com/photoshop/1.0/" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">{}
</rdf:Description></rdf:RDF></x:xmpmeta>"""
_PROPERTIES = {
    "tags": "dc:subject",
    "caption": "dc:description",
    "people": "ext:PersonInImage",
    "town": "ps:City",
    "country": "ps:Country",
    "rating": "xmp:Rating",
}


def save(image, path, taken=None, camera=None, **said):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = (
            f"{datetime.fromisoformat(taken):%Y:%m:%d %H:%M:%S}"
        )
    if camera:
        exif[ExifTags.Base.Model] = camera
    properties = ""
    for name, value in said.items():
        if isinstance(value, list):
            value = "<rdf:Bag>" + "".join(f"<rdf:li>{each}</rdf:li>" for each in value) + "</rdf:Bag>"
        properties += f"<{_PROPERTIES[name]}>{value}</{_PROPERTIES[name]}>"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, "JPEG", quality=92, exif=exif, xmp=_XMP.format(properties).encode())
    return path


def stems(entries):
    return " ".join(entry.path.stem for entry in entries)
