"""A record's bytes as text. Each game names its charset in `CA`, or is told by its content."""

import codecs
import re
from contextlib import suppress
from itertools import pairwise

from plywise.formats.text import decode

DECLARATION = re.compile(rb"[\];(]\s*CA\s*\[\s*([\w.:-]+)\s*\]")
SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
"""Programs write these under the older names."""
WIDE = ("cp932", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5", "euc-jp", "cp949")
NARROW = ("cp1252", "cp1251")

# In the Asian charsets, the second byte of a character may be a `\` or a `]`.
THEN_A_PROPERTY = r"(?=[\s();]*+(?:[A-Z]{1,2}\[|\Z))"
CLOSING_BRACKET = re.compile(rb"(?<=[\x80-\xff])\]" + THEN_A_PROPERTY.encode())
HIDDEN_BACKSLASH = re.compile(rb"[\x80-\xff]\\\]" + THEN_A_PROPERTY.encode())
ESCAPED_AS_BYTES = re.compile(r"([^\0-\x7f])\\(?=\]" + THEN_A_PROPERTY + ")")
ONLY_ACCENTS = re.compile(rb"(?:[\1-\x7f]++[\xa1-\xff]?)*+")


def record_text(data: bytes) -> str:
    declarations = [found.start() for found in DECLARATION.finditer(data)]
    starts = [max(after, data.rfind(b"(;", after, at + 2)) for after, at in pairwise(declarations)]
    return "".join(_game_text(data[start:end]) for start, end in pairwise([0, *starts, None]))


def _game_text(data: bytes) -> str:
    if (text := _as_declared(data)) is not None:
        return text
    if HIDDEN_BACKSLASH.search(data):
        return decode(data, WIDE)
    # The format's own default, which a few accents are too little to confirm.
    return data.decode("latin-1") if ONLY_ACCENTS.fullmatch(data) else decode(data, NARROW + WIDE)


def _as_declared(data: bytes) -> str | None:
    """None if there is no `CA`, or if the file has since been saved in another charset."""
    with suppress(UnicodeDecodeError):  # No other charset makes such characters by chance.
        if re.search("[\u0800-\U0010ffff]", text := data.decode()):
            return text
    if not (declared := DECLARATION.search(data)):
        return None
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(declared[1].decode()).name
        charset = SUPERSETS.get(name, name)
        # The padding keeps a character that was cut in half from taking the bracket with it.
        text = CLOSING_BRACKET.sub(b"\0]", data).decode(charset, "replace").replace("\0]", "]")
        sound, spoiled = len(re.findall("[^\0-\x7f\ufffd]", text)), text.count("\ufffd")
        if "CA" in text and spoiled - text.count("\ufffd]") <= sound / 2:
            return ESCAPED_AS_BYTES.sub(
                lambda found: (
                    found[1] if found[1].encode(charset, "replace")[-1:] == b"\\" else found[0]
                ),
                text,
            )
    return None
