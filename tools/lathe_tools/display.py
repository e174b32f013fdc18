"""The display tool, which shows an HTML page to the user."""

from lathe import Html


def show_html(html: str) -> Html:
    """Show the user an HTML page. Inline scripts, styles and SVG work; nothing loads from the network."""
    return Html(html)
