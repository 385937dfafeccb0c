"""A link as a QR code, for a phone to read off the terminal."""

import io

import segno
from rich.text import Text


def qr_code(link: str) -> Text:
    """In white on black whatever the terminal's own colours are, since its marks are the light."""
    segno.make(link, micro=False).terminal(drawn := io.StringIO(), border=2, compact=True)
    return Text(drawn.getvalue().rstrip("\n"), "bright_white on black")
