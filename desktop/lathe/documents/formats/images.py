"""Image files and PDF pages, as pictures of a size and type that every vision model takes."""

import io
from contextlib import closing

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from lathe.core.errors import ToolError
from lathe.core.messages import Picture
from lathe.documents.formats.pages import chosen_pages

LONGEST_SIDE = 2000
"""In pixels."""
PAGE_SIDE = 1600
LARGEST_KEPT = 3_500_000
"""In bytes. Some providers refuse more than 5 MB of base64."""
MOST_FRAMES = 20

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")


def of_image(data: bytes, name: str) -> list[Picture]:
    """One picture, or one for each page of a TIFF."""
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise ValueError("it is damaged or cut short.") from None
    if image.format == "TIFF" and (count := getattr(image, "n_frames", 1)) > 1:
        if count > MOST_FRAMES:
            raise ToolError(f"{name} has {count} pages. The limit is {MOST_FRAMES}.")
        return [_encoded(page, f"{name}, page {n}") for n, page in enumerate(ImageSequence.Iterator(image), 1)]
    is_small = max(image.size) <= LONGEST_SIDE and len(data) <= LARGEST_KEPT
    if is_small and image.format in ("PNG", "JPEG") and image.mode in ("RGB", "L") and not image.getexif():
        image.load()  # a damaged file fails here, not in the model
        return [Picture.from_bytes(name, data, f"image/{image.format.lower()}")]
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    return [_encoded(image, name, lossless=image.format in ("PNG", "GIF", "BMP"))]


def of_pdf(data: bytes, name: str, pages: str) -> list[Picture]:
    from lathe.documents.formats.pdf import open_pdf

    pictures = []
    with closing(open_pdf(data, name)) as document:
        for number in chosen_pages(pages, len(document), name):
            with closing(document[number - 1]) as page:
                image = page.render(scale=PAGE_SIDE / max(page.get_size())).to_pil()
                pictures.append(_encoded(image, f"{name}, page {number}"))
    return pictures


def _encoded(image: Image.Image, name: str, lossless: bool = False) -> Picture:
    """Upright, on white, and without the camera's notes of time and place."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    for kind in ("png", "jpeg") if lossless else ("jpeg",):
        flat.save(file := io.BytesIO(), kind, quality=88)
        if file.tell() <= LARGEST_KEPT:
            break
    return Picture.from_bytes(name, file.getvalue(), f"image/{kind}")
