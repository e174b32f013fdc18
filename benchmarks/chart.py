"""The speed chart, as SVG."""

from html import escape

COLOURS = ("#2563eb", "#6b7280", "#9ca3af", "#b8bec8", "#d1d5db")
WIDTH, LEFT, LONGEST, BAR = 760, 250, 440, 15


def draw(rows: dict[str, dict[str, float]], runners: list[str], model: str) -> str:
    """``rows`` holds, for each kind of work, each runner's time as a multiple of the first runner's."""
    shapes = [_text(16, 28, f"Time taken, as a multiple of {runners[0]}'s. Shorter is better.", 'font-size="15"')]
    shapes.append(_text(16, 47, model, 'fill="#4b5563"'))
    y = 76
    for title, times in rows.items():
        shapes.append(_text(16, y, title, 'font-weight="600"'))
        y += 7
        for runner, colour in zip((runner for runner in runners if runner in times), COLOURS, strict=False):
            length = max(2, LONGEST * times[runner] / max(times.values()))
            shapes.append(_text(LEFT - 8, y + 11, runner, 'text-anchor="end" fill="#4b5563"'))
            shapes.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="{BAR - 3}" rx="2" fill="{colour}"/>')
            shapes.append(_text(LEFT + length + 6, y + 11, f"{times[runner]:.3g}×"))
            y += BAR
        y += 20
    frame = f'viewBox="0 0 {WIDTH} {y}" width="{WIDTH}" font-family="sans-serif" font-size="12" fill="#111827"'
    page = f'<rect width="{WIDTH}" height="{y}" rx="8" fill="#fff"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', page, *shapes, "</svg>\n"])


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'
