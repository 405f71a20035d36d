"""What every reader gives: a document's tables, as grids of cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    """A place on a PDF page, in points from the top left corner of the page as it is displayed."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Cell:
    """Text as printed, without markup. Superscript digits stay superscript (`80.1²`); others follow a caret."""

    text: str
    box: Box | None = None
    # True where the text is repeated from the spanning cell to the left or above.
    spanned: bool = False
    # The lines that its author broke it into, if several. Only readers use them, and they are not stored.
    lines: tuple[str, ...] = field(default=(), compare=False, repr=False)


@dataclass
class Table:
    """A rectangular grid with its spans filled in. The header rows and label columns come first."""

    rows: list[list[Cell]]
    header_rows: int
    label_columns: int
    # "Table 3" where the document numbers it, else its LaTeX label, nearest heading or sheet name.
    label: str = ""
    page: int | None = None
    caption: str = ""
    # The headings that the table stands under, outermost first.
    headings: list[str] = field(default_factory=list)
    # Footnotes and title lines next to the table.
    notes: list[str] = field(default_factory=list)
    box: Box | None = None
    # One sentence for each reason why the grid may be misread.
    doubts: list[str] = field(default_factory=list)

    def row_labels(self, row: int) -> list[str]:
        return levels_of(self.rows[row][: self.label_columns])

    def column_labels(self, column: int) -> list[str]:
        return levels_of(row[column] for row in self.rows[: self.header_rows])


@dataclass(frozen=True)
class Passage:
    """A paragraph of a document's prose, where a table's setup may be stated."""

    text: str
    page: int | None = None
    # The headings that it stands under, outermost first, in a format that marks them.
    headings: tuple[str, ...] = ()


@dataclass
class Reading:
    """All that a reader found in one document."""

    tables: list[Table]
    passages: list[Passage] = field(default_factory=list)
    title: str = ""
    # What the user should know about the whole document, such as a guessed encoding.
    doubts: list[str] = field(default_factory=list)
    # The lines between a paper's title and its abstract: authors, affiliations, a date.
    byline: list[str] = field(default_factory=list)
    # The models on the Hugging Face Hub that it links, as `owner/name`.
    hub_ids: list[str] = field(default_factory=list)


def levels_of(cells: Iterable[Cell]) -> list[str]:
    """The texts of label cells, with blanks dropped and a spanning label given once."""
    levels: list[str] = []
    for cell in cells:
        if cell.text and not (cell.spanned and levels[-1:] == [cell.text]):
            levels.append(cell.text)
    return levels
