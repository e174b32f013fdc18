"""PowerPoint presentations (.pptx), slide by slide, with python-pptx."""

import io
from typing import Any

import pptx
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from lathe.documents.formats.outline import Outline, one_line
from lathe.documents.formats.pages import chosen_pages
from lathe.documents.model import Extract


def read(data: bytes, name: str, pages: str = "") -> Extract:
    outline, slides = Outline(), list(pptx.Presentation(io.BytesIO(data)).slides)
    for number in chosen_pages(pages, len(slides), name):
        slide = slides[number - 1]
        outline.start(f"slide {number}", number)
        if (title := slide.shapes.title) is not None:
            outline.heading(1, title.text)
        _add_shapes([shape for shape in slide.shapes if shape != title], outline)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None and notes.text.strip():
            outline.paragraph(f"[Notes: {one_line(notes.text)}]")
    return outline.finish(len(slides))


def _add_shapes(shapes: Any, outline: Outline) -> None:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            _add_shapes(shape.shapes, outline)
        elif isinstance(shape, Picture):
            outline.left_out["picture"] += 1
        elif shape.has_text_frame:
            for paragraph in shape.text_frame.paragraphs:
                outline.paragraph("  " * paragraph.level + paragraph.text.replace("\v", "\n"))
        elif getattr(shape, "has_table", False):
            outline.table([cell.text for cell in row.cells] for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            _add_chart(shape.chart, outline)
        elif hasattr(shape, "has_chart"):
            outline.left_out["diagram"] += 1


def _add_chart(chart: Any, outline: Outline) -> None:
    """As the table of its numbers."""
    title = chart.chart_title.text_frame.text if chart.has_title else ""
    try:
        for plot in chart.plots:
            rows = [[it.name, *("" if n is None else f"{n:.15g}" for n in it.values)] for it in plot.series]
            outline.table([[f"Chart {title}", *plot.categories], *rows])
    except (ValueError, NotImplementedError):  # a type of chart that python-pptx does not know
        outline.left_out["chart"] += 1
