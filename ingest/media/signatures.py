"""Tell formats by their first bytes."""

import re

SIGNATURE_BYTES = 256

# By Pillow's names. AVIF comes before HEIF, whose general brands it shares.
_STILLS = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1....((?!meta)....)*?avi[fs])",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
}
# TIFF, on which most makers build, then Olympus, Panasonic, Phase One, Fujifilm, Minolta, Sigma, and Canon's two.
_RAW = rb"II\*\0|MM\0\*|IIR[OS]|MMOR|IIU\0|IIII|FUJIFILM|\0MRM|FOVb|II....HEAPCCDR|....ftypcrx "


def still_format(head: bytes) -> str | None:
    return next((name for name, pattern in _STILLS.items() if re.match(pattern, head, re.DOTALL)), None)


def may_be_raw(head: bytes) -> bool:
    return re.match(_RAW, head, re.DOTALL) is not None
