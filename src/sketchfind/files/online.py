"""Tells the files that OneDrive, iCloud Drive and their like keep only online. Opening one downloads it."""

import os

# Windows: FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS.
_WINDOWS_ATTRIBUTES = 0x1000 | 0x40000 | 0x400000
_MACOS_DATALESS = 0x40000000  # SF_DATALESS


def is_online_only(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_ATTRIBUTES
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def stands_for(name: str) -> str | None:
    """Before macOS 14, iCloud Drive left ".a.jpg.icloud" in the place of "a.jpg"."""
    return name[1:].removesuffix(".icloud") if name.startswith(".") and name.endswith(".icloud") else None
