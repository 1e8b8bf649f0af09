"""Errors whose message is one line meant for the user."""


class SketchfindError(Exception):
    """Base of every error that sketchfind raises on purpose."""


class InputError(SketchfindError, ValueError):
    """A query, option or table cannot be used as given."""


class UnreadableFile(InputError):
    """A picture or drawing cannot be decoded. The message is the reason."""


class MissingExtra(UnreadableFile):
    """The file's format needs an optional dependency."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)
        self.extra = extra

    def __str__(self) -> str:
        return f'needs the "{self.extra}" extra'


class NotFound(InputError):
    """No picture or root goes by that name."""


class IndexUnavailable(SketchfindError):
    """The index is missing, too new, damaged or cannot be written."""


class IndexBusy(IndexUnavailable):
    """Another process is writing to the index."""


class ModelUnavailable(SketchfindError):
    """The model is neither on disk nor downloadable, or is not the one that the index needs."""


class ClusterUnavailable(SketchfindError):
    """The cluster cannot be reached, or cannot finish the work."""


def reason_of(error: Exception) -> str:
    """The message, without the number and file name that the system's errors add to theirs."""
    return str(getattr(error, "strerror", None) or error)
