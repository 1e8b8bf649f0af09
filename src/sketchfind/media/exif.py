"""Reads the descriptive fields of EXIF."""

from PIL.ExifTags import GPS, IFD, Base

from sketchfind.media.tiff import Directory
from sketchfind.media.values import Fields, degrees, legacy_text


def read_exif(main: Directory) -> Fields:
    directories = [*main.children(IFD.Exif)[:1], main]

    def texts(tag: int) -> list[str]:
        return [legacy_text(directory.raw(tag).partition(b"\0")[0]) for directory in directories]

    def windows_text(tag: int) -> str:
        return main.raw(tag).decode("utf-16-le", "ignore").partition("\0")[0]

    return {
        "keywords": windows_text(Base.XPKeywords).split(";"),
        "titles": [windows_text(Base.XPTitle)],
        "dates": texts(Base.DateTimeOriginal),
        "digitised_dates": texts(Base.DateTimeDigitized),
        "captions": [*texts(Base.ImageDescription), *map(windows_text, (Base.XPComment, Base.XPSubject))],
        "makes": texts(Base.Make),
        "models": texts(Base.Model),
        "ratings": [str(stars) for stars in main.integers(Base.Rating)],
        "positions": [read_gps(gps) for gps in main.children(IFD.GPSInfo)[:1]],
    }


def read_gps(gps: Directory) -> tuple[float, float] | None:
    north, east = gps.fractions(GPS.GPSLatitude), gps.fractions(GPS.GPSLongitude)
    if not north or not east:
        return None
    return (
        degrees(north, legacy_text(gps.raw(GPS.GPSLatitudeRef)[:1])),
        degrees(east, legacy_text(gps.raw(GPS.GPSLongitudeRef)[:1])),
    )
