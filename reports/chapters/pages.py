"""A page is a list of chapters, and a chapter numbers its exhibits and writes their files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from analysis.grids import Grid
from analysis.measured import Sampling
from cipherbench.base.files import slug
from reports import tables, wording
from reports.folder import ReportFolder
from reports.latex import floats
from reports.tables import Table


@dataclass(frozen=True)
class Source:
    """Whose numbers a chapter shows."""

    #: As "Measured on h100 (...)". Each caption ends with it, and with the preset and samples.
    provenance: str
    #: The title above each figure.
    title: str = ""
    #: Prefixed to the files and anchors of every set but the first, to keep them distinct.
    prefix: str = ""
    #: A set that ships with cipherbench, and so is another machine's.
    elsewhere: bool = False


@dataclass(frozen=True)
class Exhibit:
    id: str
    anchor: str
    #: Our number, such as "Table 2.3", and the paper's number if it has this exhibit.
    number: str
    original: str
    caption: str
    provenance: str
    #: By the name of their format.
    files: dict[str, str]
    #: None for a figure.
    table: Table | None
    footnotes: list[str]
    remarks: Sequence[str] = ()
    paper_machines: Sequence[str] = ()


@dataclass
class Page:
    name: str
    title: str
    folder: ReportFolder
    chapters: list["Chapter"] = field(default_factory=list)

    def chapter(
        self, name: str, title: str, source: Source, template: str, **context: Any
    ) -> "Chapter":
        """`name` begins its anchor and its files' names. The template sees `chapter` and the
        context."""
        anchor = self.folder.claim(slug(f"{source.prefix} {name}"))
        number = len(self.chapters) + 1
        chapter = Chapter(number, slug(name), anchor, title, source, self.folder, template, context)
        self.chapters.append(chapter)
        return chapter


@dataclass
class Chapter:
    number: int
    name: str
    anchor: str
    title: str
    source: Source
    folder: ReportFolder
    template: str
    context: dict[str, Any]
    exhibits: list[Exhibit] = field(default_factory=list)
    #: The BibTeX key of the paper whose exhibits these rerun.
    paper: str = ""

    def add_grid(self, grid: Grid) -> Exhibit:
        """A table or a figure of readings."""
        anchor, stem = self._place(grid.id)
        table, unit = tables.grid_table(grid), tables.common_unit(grid)
        is_table = grid.kind == "table"
        caption = grid.caption
        if is_table and unit and unit != wording.TIMES:
            caption += f" In {unit}."
        remarks = [self._provenance(grid.sampling)]
        if is_table and grid.paper_machines:
            remarks.append(f"In brackets, the published value ({'; '.join(grid.paper_machines)}).")
        if any(cell.forecast for cell in grid.all_cells()):
            remarks.append(f"Forecasts {'are in italics' if is_table else 'are drawn hollow'}.")
        label = f"{'tab' if is_table else 'fig'}:{anchor}"
        full = floats.Caption(label, caption, " ".join(remarks), grid.original, self.paper)
        if is_table:
            files = self._table_files(stem, table, tables.table_csv(grid), full)
        else:
            names = self.folder.figure(f"figures/{stem}", grid, self.source.title)
            files = {name.rpartition(".")[2].upper(): name for name in names}
            snippet = floats.figure_snippet(files["PDF"], full)
            files["LaTeX"] = self.folder.write(f"figures/{stem}.tex", snippet)
        origin = "recorded elsewhere" if self.source.elsewhere else "measured"
        files["data"] = self.folder.write(f"data/{stem}.csv", tables.data_csv(grid, origin))
        exhibit = Exhibit(
            *(grid.id, anchor, self._number(is_table), grid.original, caption, remarks[0], files),
            table if is_table else None,
            *(table.footnotes, grid.remarks, grid.paper_machines),
        )
        self.exhibits.append(exhibit)
        return exhibit

    def add_table(self, name: str, caption: str, table: Table, sampling: Sampling) -> Exhibit:
        """A table of words, or of words and numbers."""
        anchor, stem = self._place(name)
        provenance = self._provenance(sampling)
        full = floats.Caption(f"tab:{anchor}", caption, provenance)
        files = self._table_files(stem, table, tables.words_csv(table), full)
        number = self._number(is_table=True)
        exhibit = Exhibit(
            name, anchor, number, "", caption, provenance, files, table, table.footnotes
        )
        self.exhibits.append(exhibit)
        return exhibit

    def add_data(self, name: str, text: str) -> str:
        """Writes a CSV file that belongs to no exhibit."""
        return self.folder.write(f"data/{self._stem(self.anchor)}.{name}.csv", text)

    def _place(self, name: str) -> tuple[str, str]:
        anchor = self.folder.claim(slug(f"{self.source.prefix} {self.name} {name}"))
        return anchor, self._stem(anchor)

    def _stem(self, anchor: str) -> str:
        prefix = self.source.prefix
        return f"{prefix}/{anchor.removeprefix(f'{prefix}-')}" if prefix else anchor

    def _number(self, is_table: bool) -> str:
        before = sum((exhibit.table is not None) == is_table for exhibit in self.exhibits)
        return f"{'Table' if is_table else 'Figure'} {self.number}.{before + 1}"

    def _provenance(self, sampling: Sampling) -> str:
        return "; ".join(filter(None, [self.source.provenance, wording.sampling(sampling)])) + "."

    def _table_files(
        self, stem: str, table: Table, as_csv: str, caption: floats.Caption
    ) -> dict[str, str]:
        snippet = floats.table_snippet(table, caption, self.folder.settings.width)
        return {
            "CSV": self.folder.write(f"tables/{stem}.csv", as_csv),
            "LaTeX": self.folder.write(f"tables/{stem}.tex", snippet),
        }
