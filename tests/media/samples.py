"""Small files of every format, made in code."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from sketchfind.media.pictures import read_pictures

RED, WHITE = (255, 0, 0), (255, 255, 255)


def encode(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pytest.importorskip("pillow_heif").from_pillow(image).save(file, **options)
        return file.getvalue()
    if kind == "JXL":
        pytest.importorskip("pillow_jxl")
    image.save(file, kind, **options)
    return file.getvalue()


def only(content, name="", **options):
    (picture,) = read_pictures(content, name, **options)
    return picture


def corner(size=(96, 64)):
    """White, with red in the top left quarter: every turn and flip changes it."""
    image = Image.new("RGB", size, WHITE)
    image.paste(RED, (0, 0, size[0] // 2, size[1] // 2))
    return image


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other.resize(one.size), float)).mean()


def exif_with_orientation(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    return exif


def png_claiming(width, height):
    content = bytearray(encode(corner(), "PNG"))
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


def box(kind, content):
    return struct.pack(">I4s", len(content) + 8, kind) + content


def png_chunk(kind, content):
    return struct.pack(">I4s", len(content), kind) + content + zlib.crc32(kind + content).to_bytes(4)


def pdf(contents, page="/MediaBox [0 0 720 480]", trailer=""):
    """A page for each content stream: operators as text, or bytes that are deflated already."""
    pytest.importorskip("pypdfium2")
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(contents)))
    font = "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Count {len(contents)} /Kids [{kids}]>>".encode(),
    ]
    for content in contents:
        packed = content if isinstance(content, bytes) else zlib.compress(content.encode())
        objects.append(
            f"<</Type /Page /Parent 2 0 R {page} {font} /Contents {len(objects) + 2} 0 R>>".encode()
        )
        objects.append(b"<</Length %d /Filter /FlateDecode>>\nstream\n%b\nendstream" % (len(packed), packed))
    file, table = bytearray(b"%PDF-1.4\n"), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    end = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R {trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + (table + end).encode()
