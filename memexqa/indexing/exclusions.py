"""Folders that hold no photos of the owner's choosing, known by name alone."""

import unicodedata

# Names that a person may well give a folder ("Trash", "Thumbnails", "Private") are absent on purpose.
# Takeout's bin has such a name, and is recognised in ingest.sidecars by where it lies.
_LEFT_OUT = frozenset(
    # Synology, QNAP and other NAS
    {"@eadir", "@tmp", "@sharebin", "@sharesnap", "#recycle", "#snapshot", "@recycle", "@recently-snapshot"}
    | {"@__thumb", "@transcode", "~snapshot", "network trash folder"}
    # Windows, macOS and Linux
    | {"$recycle.bin", "recycler", "system volume information", "__macosx", "lost+found"}
    # Apple's bin and the Locked Folder of Google Photos, with model-written translations
    | {"recently deleted", "zuletzt gelöscht", "supprimés récemment", "eliminados recientemente"}
    | {"eliminati di recente", "locked folder", "gesperrter ordner", "dossier verrouillé", "carpeta bloqueada"}
    | {"cartella bloccata", "pasta trancada", "vergrendelde map", "folder zablokowany", "ロックされたフォルダ"}
)

_FROM_PHOTOS = "In Photos, select the photos, choose File > Export > Export Unmodified Originals, and add that folder."
_FROM_LIGHTROOM = "Add the folder that holds the originals, or export them from Lightroom and add that folder."
_FROM_CAPTURE_ONE = "In Capture One, choose File > Export Originals, and add that folder."
_FROM_EDITOR = "Export the videos from that program, and add that folder."
_BUNDLES = {
    "photoslibrary": ("an Apple Photos library", _FROM_PHOTOS),
    "photolibrary": ("an iPhoto library", f"Open it in Apple Photos. {_FROM_PHOTOS}"),
    "migratedphotolibrary": ("an iPhoto library that was moved to Apple Photos", _FROM_PHOTOS),
    "aplibrary": ("an Aperture library", f"Open it in Apple Photos. {_FROM_PHOTOS}"),
    "migratedaplibrary": ("an Aperture library that was moved to Apple Photos", _FROM_PHOTOS),
    "lrdata": ("Lightroom's store of previews", _FROM_LIGHTROOM),
    "lrcat-data": ("part of a Lightroom catalog", _FROM_LIGHTROOM),
    "lrlibrary": ("a Lightroom library", _FROM_LIGHTROOM),
    "cocatalog": ("a Capture One catalog", _FROM_CAPTURE_ONE),
    "imovielibrary": ("an iMovie library", _FROM_EDITOR),
    "fcpbundle": ("a Final Cut Pro library", _FROM_EDITOR),
}


def is_left_out(directory_name: str) -> bool:
    """Whether the folder is hidden, a thumbnail cache or a bin, and so is passed over without a word."""
    return directory_name.startswith(".") or unicodedata.normalize("NFC", directory_name.lower()) in _LEFT_OUT


def bundle_advice(directory_name: str) -> str | None:
    """If the folder is another program's bundle: why it is not read, and how to get at its photos."""
    _, dot, suffix = directory_name.rpartition(".")
    if not dot or (bundle := _BUNDLES.get(suffix.lower())) is None:
        return None
    what, advice = bundle
    return f"This is {what}, which only its own program can read reliably. {advice}"
