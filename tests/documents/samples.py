"""Small documents, made as the tests run."""

import io
import zipfile

import psutil
from fpdf import FPDF
from PIL import Image


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def picture(size=(60, 80), kind="PNG", mode="RGB", colour="grey", **options):
    return saved(lambda file: Image.new(mode, size, colour).save(file, kind, **options))


def pdf(*pages):
    """A page is its text, a list of ``(x, y, text)`` in points, or ``None`` for a scan."""
    document = FPDF(unit="pt")
    document.set_font("Helvetica", size=10)
    for page in pages:
        document.add_page()
        if page is None:
            document.image(picture(), 0, 0, document.w, document.h)
        for x, y, text in [(50, 50, page)] if isinstance(page, str) else page or ():
            document.text(x, y, text)
    return bytes(document.output())


def raw_pdf(stream, page="", catalog="", *more):
    """One page, by hand. ``more`` are the objects from number 6 on."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 400] /Contents 4 0 R {page} "
        "/Resources << /Font << /F1 5 0 R >> /XObject << /X 6 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *more,
    ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def slow_pdf():
    """A few kilobytes that draw a word a billion times."""
    forms = []
    for number in range(6, 10):
        stream = "/X Do " * 1000 if number < 9 else "BT /F1 9 Tf (a) Tj ET"
        forms.append(
            f"<< /Subtype /Form /BBox [0 0 9 9] /Resources << /Font << /F1 5 0 R >>"
            f" /XObject << /X {number + 1} 0 R >> >> /Length {len(stream)} >>\nstream\n{stream}\nendstream"
        )
    return raw_pdf("/X Do", "", "", *forms)


def parsers():
    children = psutil.Process().children()
    return [it for it in children if it.status() != psutil.STATUS_ZOMBIE and "lathe.documents.parsing" in it.cmdline()]


def zipped(members):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(save)


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)
