"""Write photos, videos, RAW files and XMP for tests. Each maker creates parent folders and returns its path.

Unless given a picture, a maker draws one seeded by the whole path, so that no two files look alike.
"""

import io
import os
import random
import struct
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image, ImageDraw, ImageFont

TAKEN = "2020-05-06T10:00:00"
RECEIPT = "Harbour Lane Bakery\nSourdough loaf\t4.50\nCoffee\t8.90\nTotal\t13.40\nCash\t20.00"
MAIN, EXIF, GPS = 0, 0x8769, 0x8825  # EXIF's directories
NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}


def picture(seed=0, size=(320, 240)):
    """Coloured shapes, the same for the same number, string or bytes."""
    chance = random.Random(seed)
    image = Image.new("RGB", size, tuple(chance.randbytes(3)))
    draw = ImageDraw.Draw(image)
    for shape in [draw.rectangle, draw.ellipse] * 6:
        x, y, radius = chance.random() * size[0], chance.random() * size[1], chance.uniform(0.1, 0.3) * min(size)
        shape((x - radius, y - radius, x + radius, y + radius), tuple(chance.randbytes(3)))
    return image


def printed(text, size=24):
    """A page with a row for each line. What follows a tab stands at the right."""
    rows, font = text.splitlines(), ImageFont.load_default(size)
    page = Image.new("RGB", (18 * size, (2 * len(rows) + 2) * size), "white")
    for number, row in enumerate(rows):
        label, _, amount = row.partition("\t")
        ImageDraw.Draw(page).text((size, (2 * number + 1) * size), label, "black", font)
        ImageDraw.Draw(page).text((17 * size, (2 * number + 1) * size), amount, "black", font, anchor="ra")
    return page


def xmp(body="", *, taken=None, title=None, description=None, tags=(), people=(), namespaces=None):
    """An XMP packet, as bytes. `body` is further XML for its rdf:Description."""
    if taken:
        body += f"<exif:DateTimeOriginal>{taken}</exif:DateTimeOriginal>"
    for field, text in {"dc:title": title, "dc:description": description}.items():
        if text:
            body += f'<{field}><rdf:Alt><rdf:li xml:lang="x-default">{escape(text)}</rdf:li></rdf:Alt></{field}>'
    for field, words in {"dc:subject": tags, "Iptc4xmpExt:PersonInImage": people}.items():
        if words:
            items = "".join(f"<rdf:li>{escape(word)}</rdf:li>" for word in words)
            body += f"<{field}><rdf:Bag>{items}</rdf:Bag></{field}>"
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in (NAMESPACES | (namespaces or {})).items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        f'<rdf:Description rdf:about="" {declared}>{body}</rdf:Description>\n</rdf:RDF>\n</x:xmpmeta>\n'
    ).encode()


def photo(
    path,
    *,
    picture=None,
    taken=TAKEN,
    at=None,
    people=(),
    tags=(),
    title=None,
    description=None,
    orientation=None,
    camera=None,
    subsecond=None,
    content_identifier=None,
    exif=None,
    **options,
):
    """A still in the format of its suffix.

    `taken` is ISO 8601 and may end with an offset; `camera` is "Make Model"; `exif` maps (directory, tag) to further
    values; `options` go to Pillow's `save`, such as `format`, `quality` or `xmp`.
    """
    from pillow_heif import register_heif_opener

    register_heif_opener()
    taken = taken and str(taken)
    make, _, model = (camera or ("Apple iPhone" if content_identifier else "")).partition(" ")
    fields = {
        (MAIN, 0x10F): make,
        (MAIN, 0x110): model,
        (MAIN, 0x112): orientation,
        (EXIF, 0x9003): taken and _exif_time(taken),
        (EXIF, 0x9011): taken and taken[19:],
        (EXIF, 0x9291): subsecond,
        (EXIF, 0x927C): content_identifier and _apple_note(content_identifier),
    }
    if at:
        fields |= {(GPS, 1): "NS"[at[0] < 0], (GPS, 2): _dms(at[0]), (GPS, 3): "EW"[at[1] < 0], (GPS, 4): _dms(at[1])}
    block = Image.Exif()
    for (directory, tag), value in (fields | (exif or {})).items():
        if value:
            (block.get_ifd(directory) if directory else block)[tag] = value
    if people or tags or title or description:
        options["xmp"] = xmp(title=title, description=description, tags=tags, people=people)
    kind = options.pop("format", None) or Image.registered_extensions()[Path(path).suffix.lower()]
    if kind == "PNG" and "xmp" in options:
        from PIL.PngImagePlugin import PngInfo

        options["pnginfo"] = PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", options.pop("xmp").decode())
    if kind == "TIFF" and "xmp" in options:
        block[700] = options.pop("xmp")
    if kind == "HEIF":
        options.setdefault("enc_params", {"preset": "ultrafast"})
    _prepare(path, picture).save(path, kind, exif=block.tobytes(), **options)
    return path


def video(
    path,
    *,
    picture=None,
    frames=None,
    taken=TAKEN,
    at=None,
    seconds=1,
    rotation=0,
    content_identifier=None,
    metadata=None,
    **codec,
):
    """A silent clip at five frames a second, in the container of its suffix.

    `taken` is its `creation_time`, in UTC; `rotation` is how far a player turns it clockwise; `frames` replaces the
    repeated picture; `codec` sets attributes of the encoder, such as `color_trc`.
    """
    import av

    still = _prepare(path, picture)
    frames = frames or [still] * round(5 * seconds)
    tags = {
        "creation_time": taken and f"{taken}Z",
        "location": at and f"{at[0]:+08.4f}{at[1]:+09.4f}/",
        "com.apple.quicktime.content.identifier": content_identifier,
    }
    tags = {key: value for key, value in (tags | (metadata or {})).items() if value}
    suffix = Path(path).suffix.lower()[1:]
    container = {"mts": "mpegts", "m2ts": "mpegts", "mkv": "matroska", "m4v": "mp4"}.get(suffix, suffix)
    options = {"movflags": "use_metadata_tags"} if any(key.startswith("com.") for key in tags) else {}
    with open(path, "wb") as file, av.open(file, "w", format=container, container_options=options) as out:
        out.metadata.update(tags)
        stream = out.add_stream("libx264", 5, {"preset": "ultrafast"}, width=frames[0].width, height=frames[0].height)
        for name, value in codec.items():
            setattr(stream.codec_context, name, value)
        if rotation:
            stream.set_display_rotation(-rotation)
        for frame in frames:
            out.mux(stream.encode(av.VideoFrame.from_image(frame)))
        out.mux(stream.encode())
    return path


def raw(path, *, picture=None, taken=TAKEN, camera="Example One", orientation=1, preview=None):
    """A DNG whose Bayer mosaic shows the picture, with `preview` as its embedded JPEG if given."""
    light = (np.asarray(_prepare(path, picture).convert("RGB")) / 255) ** 2.2
    rows, columns = np.indices(light.shape[:2])
    mosaic = (light[rows, columns, rows % 2 + columns % 2] * 4095).astype("<u2")  # red, green; green, blue
    tiff = bytearray(b"II*\0\0\0\0\0")

    def append(data):
        start = len(tiff)
        tiff.extend(data + bytes(len(data) % 2))
        return start

    def directory(size, strip, tags):
        """Bytes are written as BYTE, strings as ASCII, tuples as SHORT and integers as LONG."""
        tags |= {256: size[0], 257: size[1], 273: append(strip), 278: size[1], 279: len(strip)}
        entries = struct.pack("<H", len(tags))
        for tag, value in sorted(tags.items()):
            value = value + "\0" if isinstance(value, str) else value
            kind, code = {bytes: (1, "B"), str: (2, "B"), tuple: (3, "H"), int: (4, "I")}[type(value)]
            items = value.encode() if kind == 2 else [value] if kind == 4 else value
            data = struct.pack(f"<{len(items)}{code}", *items)
            entries += struct.pack("<HHI4s", tag, kind, len(items), data if len(data) <= 4 else pointer(append(data)))
        return append(entries + bytes(4))

    pointer = struct.Struct("<I").pack
    make, _, model = camera.partition(" ")
    about = {271: make, 272: model, 274: (orientation,), 50706: b"\1\4\0\0"}
    if taken:
        about[36867] = _exif_time(str(taken))
    sensor = {254: 0, 258: (16,), 259: (1,), 262: (32803,), 277: (1,), 33421: (2, 2), 33422: b"\0\1\1\2", 50717: 4095}
    first = directory(mosaic.shape[::-1], mosaic.tobytes(), sensor if preview else sensor | about)
    if preview:
        preview.save(jpeg := io.BytesIO(), "JPEG")
        about |= {254: 1, 258: (8, 8, 8), 259: (7,), 262: (6,), 277: (3,), 330: first}
        first = directory(preview.size, jpeg.getvalue(), about)
    tiff[4:8] = pointer(first)
    Path(path).write_bytes(tiff)
    return path


def _prepare(path, given):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return picture(os.fsencode(path)) if given is None else given


def _exif_time(iso):
    return iso[:19].replace("-", ":").replace("T", " ")


def _dms(degrees):
    minutes, milliseconds = divmod(round(abs(degrees) * 3_600_000), 60_000)
    return *divmod(minutes, 60), Fraction(milliseconds, 1000)


def _apple_note(identifier):
    """A maker note whose one entry, 0x11, is text that lies right behind the directory."""
    text = identifier.encode().ljust(4, b"\0") + b"\0"
    return b"Apple iOS\0\0\1MM\0\1\0\x11\0\2" + len(text).to_bytes(4) + (32).to_bytes(4) + bytes(4) + text
