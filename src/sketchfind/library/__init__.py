"""The public face of an index, a module for each of its jobs.

Indexing and searching are imported on first use, so that opening a library to look at it stays quick.
"""

from sketchfind.library.searching import Searching
from sketchfind.library.shortlist import Shortlisting
from sketchfind.library.watching import Watching


class Library(Watching, Searching, Shortlisting):
    """An index of pictures. Threads may share one, and searches work while it is being written."""
