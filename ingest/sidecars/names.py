"""How devices, exports and file systems spell and decorate names."""

import os
import re
import unicodedata

from ingest.formats import VIDEO_SUFFIXES

# Takeout cuts names to 46 UTF-16 units, or to one fewer rather than split an emoji.
_CUT_UNITS = 45

# "Edited" as exports and editors append it. Those from "edited" to "editat" are known from real Takeout archives;
# the rest are model-written translations.
_EDITED = (
    "edited|bearbeitet|modifié|modificato|ha editado|bewerkt|edytowane|編集済み|editat|"
    "edit|adjusted|effects|modifie|modifiée|modificata|editado|editada|redigerad|redigerat|redigeret|redigert|muokattu|"
    "upraveno|upravené|upravený|szerkesztett|szerkesztve|düzenlendi|düzenlenmiş|uređeno|urejeno|redaguota|rediģēts|"
    "muudetud|diedit|đã chỉnh sửa|изменено|измененный|изменённый|отредактировано|змінено|відредаговано|редактирано|"
    "измењено|επεξεργασμένο|επεξεργασμένη|ערוך|נערך|معدلة|تم التعديل|संपादित|แก้ไข|แก้ไขแล้ว|"
    "编辑|已编辑|已修改|編輯|已編輯|편집|편집됨|수정됨"
)
_EDIT_MARK = re.compile(rf"(?<=.)(?:[-_]| - )(?:{_EDITED})(?:-\d{{1,2}})?$", re.IGNORECASE)
_CUT_EDIT_WORDS = {word[:length] for word in _EDITED.split("|") for length in range(len(word))}
_NUMBER = re.compile(r"(?<=.)\(\d{1,6}\)$")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def fold(name: str) -> str:
    """The same for every spelling of a name that differs only in letter case or Unicode normal form."""
    return composed(name.casefold())


def text(value: object) -> str | None:
    """`value` as text that any database can store, or None if it is blank or not a string."""
    return composed(_NOT_TEXT.sub("", value)).strip() or None if isinstance(value, str) else None


def is_video(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in VIDEO_SUFFIXES


def may_be_cut(name: str) -> bool:
    """Whether `name` is as long as those that Takeout has shortened, in whichever normal form it counted."""
    return len(unicodedata.normalize("NFD", name).encode("utf-16-le", "surrogatepass")) >= 2 * _CUT_UNITS


def split_number(stem: str) -> tuple[str, str]:
    """Split "a(1)" into "a" and "(1)", the number that tells apart files of one name."""
    number = _NUMBER.search(stem)
    return (stem[: number.start()], number[0]) if number else (stem, "")


def unedited(stem: str) -> str:
    """The original's stem if `stem` is that of an edited copy, such as "a(1)" for "a-edited(1)"; else `stem`."""
    name, number = split_number(composed(stem))
    if mark := _EDIT_MARK.search(name):
        return name[: mark.start()] + number
    original, _, word = name.rpartition("-")
    if original and word in _CUT_EDIT_WORDS and may_be_cut(name):
        return original + number
    return stem
