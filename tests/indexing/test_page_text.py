"""A PDF's text layer is searchable page by page."""

import pytest

pytest.importorskip("pypdfium2")


def pdf(*texts):
    """A page for each text. Readers rebuild the table of offsets that it lacks."""
    pages = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(texts)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{pages}]/Count {len(texts)}>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for text in texts:
        shown = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources{font}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(shown)}>>\nstream\n{shown}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def test_words_find_their_page_through_deletion_and_compaction(library, tmp_path):
    def pages(filter):
        return [(hit.path.name, hit.page) for hit in library.search(filter=filter)]

    (folder := tmp_path / "books").mkdir()
    (folder / "kept.pdf").write_bytes(pdf("a crowned shield", "the harbour master"))
    (folder / "gone.pdf").write_bytes(pdf("harbour dues", "an anchor"))
    library.add(folder, model=False)
    assert sorted(pages("harbour")) == [("gone.pdf", 1), ("kept.pdf", 2)]
    (folder / "gone.pdf").unlink()
    library.add(model=False)
    (folder / "new.pdf").write_bytes(pdf("a unicorn", "a gate"))
    library.add(model=False)
    assert [pages(word) for word in ("harbour", "anchor", "gate")] == [
        [("kept.pdf", 2)],
        [],
        [("new.pdf", 2)],
    ]
