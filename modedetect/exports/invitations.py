"""Personal links as QR codes, as sheets to print, and as a table for a mail merge."""

import csv
import io
from collections.abc import Mapping
from html import escape

import segno

from modedetect.formats.tables.formula_escaping import escape_formula

_STYLE = """
body { font: 13pt/1.5 system-ui, sans-serif; margin: 0 }
section { max-width: 15cm; margin: 2cm auto; text-align: center; break-after: page }
section:last-child { break-after: auto }
svg { width: 8cm; height: 8cm }
code { font-size: 9pt; overflow-wrap: anywhere }
"""
_INSTRUCTIONS = {
    "en": "Point your phone's camera at the code. It is for you alone: do not pass it on.",
    "vi": "Hãy dùng máy ảnh điện thoại quét mã này. Mã chỉ dành cho bạn: đừng đưa cho người khác.",
    "nl": "Richt de camera van uw telefoon op de code. Die is alleen voor u: geef hem niet door.",
}


def qr_code(address: str) -> segno.QRCode:
    return segno.make_qr(address, error="m")


def sheets(title: str, addresses: Mapping[str, str]) -> str:
    """Return an HTML file with a page for each person, so that nobody is handed another's link."""
    instructions = "".join(f'<p lang="{language}">{text}</p>' for language, text in _INSTRUCTIONS.items())
    pages = "".join(
        f"<section><h1>{escape(title)}</h1><h2>{escape(name)}</h2>{qr_code(address).svg_inline(omitsize=True)}"
        f"{instructions}<code>{escape(address)}</code></section>"
        for name, address in addresses.items()
    )
    return f'<!doctype html><meta charset="utf-8"><title>Personal links</title><style>{_STYLE}</style>{pages}'


def merge_table(addresses: Mapping[str, str]) -> str:
    """Return CSV text with the columns `participant` and `link`."""
    text = io.StringIO()
    rows = [(escape_formula(name), address) for name, address in addresses.items()]
    csv.writer(text, lineterminator="\n").writerows([("participant", "link"), *rows])
    return text.getvalue()
