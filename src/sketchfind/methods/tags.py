"""The example paper's measure of shared tags (section 2.3)."""

from typing import TYPE_CHECKING

from sketchfind.search.method import Method

if TYPE_CHECKING:
    from sketchfind.arrays import Array
    from sketchfind.search.context import Search


class Tags(Method):
    name = "tags"
    summary = "The share of tags in common (Jaccard similarity)."
    takes = ("like",)

    def score(self, search: "Search") -> "Array":
        """Jaccard similarity. A picture that shares no tag is no hit."""
        import numpy as np

        from sketchfind.store.matching import TagCounts

        tags = search.query.example.tags if search.query.example else None
        if not tags:
            search.remarks.notes.append("the example has no tags")
            return np.full(len(search.rows), -np.inf)
        visible = search.view.narrowed()
        counts = search.snapshot.listed(("tags", visible), lambda: TagCounts.read(search.connection, visible))
        shared = counts.shared(search.connection, tags)
        jaccard = shared / (len(tags) + counts.totals - shared)
        scores = np.full(len(search.snapshot.keys), -np.inf)
        np.maximum.at(scores, counts.rows[shared > 0], jaccard[shared > 0])
        return scores[search.rows]
