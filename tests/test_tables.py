import pytest

from sketchfind.errors import InputError
from sketchfind.files.table_dates import in_iso_form
from sketchfind.files.tables import read_table


@pytest.fixture
def read(tmp_path):
    def read(content, required=("file", "tags"), optional=()):
        path = tmp_path / "tags.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, required, optional)

    return read


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("file,tags\né.jpg,sea;boat", 2),
        ("\ufefffile,tags\r\né.jpg,sea;boat\r\n", 2),
        ("file,tags\ré.jpg,sea;boat\r", 2),
        ('file;tags\né.jpg;"sea;boat"\n', 2),
        ("file\ttags\né.jpg\tsea;boat\n", 2),
        ("sep=|\nfile|tags\né.jpg|sea;boat\n", 3),
        (' Tags , "FILE"\n sea;boat , "é.jpg"\n', 2),
        ("My photos; 2019,,\n\n,file,tags\n,,\n,é.jpg,sea;boat\n\n,,\n", 5),
        ('note,file,tags,,\n"two\nlines",é.jpg,sea;boat,,\n', 2),
        ("file,tags,note\né.jpg,sea;boat\0\nfile,tags,note\n", 2),
    ],
)
def test_spellings_of_one_table(read, text, line):
    assert [(row.line, row["file"], row["tags"]) for row in read(text)] == [(line, "é.jpg", "sea;boat")]


def test_optional_columns_and_line_numbers(read):
    rows = read('file,Class\n"a\nb",dog\nc\n', ["File"], ["class", "words"])
    assert [(row.line, row["class"], row["words"]) for row in rows] == [(2, "dog", ""), (4, "", "")]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_one_required_column_does_not_hide_the_delimiter(read, delimiter):
    (row,) = read("file,class\na.jpg,dog\n".replace(",", delimiter), ["file"], ["class"])
    assert row["class"] == "dog"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", 'no "file" column'),
        ("file;keywords\na.jpg;sea\n", 'no "tags" column'),
        ("file,tags,Tags\n", 'line 1 has more than one "tags"'),
        ("file;tags\na.jpg;sea;boat\n", "line 2 has 3 cells.*quotes.*';'"),
        ("file,tags,,\na.jpg,sea,boat,\n", "line 2 has a value to the right"),
        ("file,tags\na.jpg,sea\nb.jpg\n", 'line 3 ends before the "tags"'),
        ('file,tags\na.jpg,"sea\nb.jpg,sky\n', "line 2 has an unclosed quote"),
        ("file,tags\né.jpg,sea\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("file,tags\n".encode("utf-16"), "line 1 is not UTF-8"),
    ],
)
def test_errors_name_the_file_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=rf"tags\.csv: .*{message}"):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_table(tmp_path / "absent.csv", ["file"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["25/08/2019", "04/03/1890"], ["2019-08-25", "1890-03-04"]),
        (["8/25/2019 2:30 PM", "3/4/1890"], ["2019-08-25 14:30:00", "1890-03-04"]),
        (["25.08.2019", "8/25/2019", "3/4/1890"], ["2019-08-25", "2019-08-25", "3/4/1890"]),
        (["01/02/1890", "02/02/1890"], ["01/02/1890", "1890-02-02"]),
        (["25-Aug-2019", "March 4, 1890"], ["2019-08-25", "1890-03-04"]),
        (["c. 1890", "1890-05", "", "31/31/1890"], ["c. 1890", "1890-05", "", "31/31/1890"]),
    ],
)
def test_dates_are_read_in_the_order_that_the_column_shows_and_never_guessed(cells, expected):
    assert in_iso_form(cells) == expected
