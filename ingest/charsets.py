"""The letters in EXIF, IPTC and lists: UTF-8 from new programs, declared or not, and a code page from old ones."""

import io
import json
import re
from itertools import filterfalse, islice
from typing import BinaryIO

import chardetng_py

# IPTC declares a character set as ISO 2022 does: ESC, then - . or /, then the set's letter in the ISO-IR register.
# Programs that declare Latin-1 write Windows' extension of it.
_DESIGNATION = re.compile(rb"\x1b[-./](.)")
_REGISTERED = {b"A": "cp1252"} | {
    letter.encode(): f"iso8859-{part}" for letter, part in zip("BCDLGFHMb", (2, 3, 4, 5, 6, 7, 8, 9, 15), strict=True)
}
_WINDOWS = {"Shift_JIS": "cp932", "EUC-KR": "cp949"}  # a browser means Windows' wider sets by these names
SAMPLE_LINES = 1000


def declared(character_set: bytes) -> str | None:
    """The code page that IPTC's CodedCharacterSet names."""
    match = _DESIGNATION.search(character_set)
    return _REGISTERED.get(match[1]) if match else None


def guess(text: bytes) -> str:
    """By Firefox's detector, told to expect Western text: unprompted, it takes Tromsø for Lithuanian."""
    name = chardetng_py.detect(text, tld=b"de")
    return _WINDOWS.get(name, name)


def text_of(file: BinaryIO) -> io.TextIOWrapper:
    """A list as a spreadsheet saves it: Excel's plain "CSV" is in the computer's code page, its other forms Unicode."""
    encoding: str = json.detect_encoding(file.read(4))
    file.seek(0)
    accented = list(islice(filterfalse(bytes.isascii, file), SAMPLE_LINES)) if encoding == "utf-8" else []
    # One line of UTF-8 settles it, so that a damaged byte is reported and garbles no other.
    if accented and not any(line.decode(errors="replace").encode() == line for line in accented):
        encoding = guess(b"".join(accented)[: 1 << 20])
    file.seek(0)
    return io.TextIOWrapper(file, encoding, newline="")


def decode(text: bytes, code_page: str | None = None) -> str:
    """UTF-8 if it is valid as that, whatever is declared. A field's length limit may have cut the last letter."""
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not text[: error.start].isascii():
            return text[: error.start].decode()
        return text.decode(code_page or guess(text), "ignore")


def decode_jis(text: bytes) -> str:
    """EXIF means bare JIS X 0208. Programs also write it with its escapes, or write Shift JIS."""
    if not text.isascii():
        return text.decode("cp932", "ignore")
    return (text if b"\x1b" in text else b"\x1b$B" + text).decode("iso2022_jp", "ignore")
