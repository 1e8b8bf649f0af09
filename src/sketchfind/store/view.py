"""The part of an index that someone may see."""

from dataclasses import dataclass
from pathlib import Path

from sketchfind.store import conditions
from sketchfind.store.conditions import Condition


@dataclass(frozen=True)
class View:
    roots: tuple[Path, ...] | None = None
    """Only files below these folders exist. None is all."""
    paths: bool = True
    """Whether the names of folders and files may be searched and shown."""
    places: bool = True
    people: bool = True
    """Whether the names given to faces may be."""
    shortlist: bool = True

    def hides(self, field: str) -> bool:
        """Whether a field of the filter is hidden."""
        shown = {"folder": self.paths, "name": self.paths, "place": self.places, "person": self.people}
        return not (shown | {"is": self.shortlist}).get(field, True)

    @property
    def hidden_names(self) -> tuple[str, ...]:
        """The hidden fields that photo managers also copy into a picture's tags."""
        return tuple(field for field in ("place", "person") if self.hides(field))

    def narrowed(self, condition: Condition | None = None) -> Condition:
        """The condition, for visible files only."""
        condition = condition or conditions.EVERYTHING
        if self.roots is None:
            return condition
        return conditions.combination("AND", [conditions.in_folders(self.roots), condition])


WHOLE = View()
