"""Bring pixels of any mode and colour space to ordinary sRGB."""

import io
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms


class Coding(NamedTuple):
    """A colour space named by the code points of ITU-T H.273, as in videos, HEIF and AVIF."""

    primaries: int
    transfer: int


Space = bytes | Coding | None  # an ICC profile, code points, or sRGB

ADOBE_RGB = Coding(primaries=-1, transfer=4)  # H.273 has no number for its primaries
_GAMMA_22, _LINEAR, _PQ, _HLG = 4, 8, 16, 18

# The x, y of red, green and blue. Primaries not listed are sRGB's or close to them.
_SRGB = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_WIDE_GAMUTS = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    11: _P3,
    12: _P3,
    ADOBE_RGB.primaries: ((0.640, 0.330), (0.210, 0.710), (0.150, 0.060)),
}
_D65 = (0.3127, 0.3290)
_HDR_WHITE_NITS = 203  # diffuse white, ITU-R BT.2408
_KNEE = 0.5  # of white; HDR light above it is compressed
_LEVELS = 4096  # of linear light, enough to reach every sRGB value


def flatten(image: Image.Image) -> Image.Image:
    """As opaque 8-bit L, RGB or CMYK, in the same colour space. Transparent parts show white."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image) * np.float32(255 if image.mode == "F" else 1 / 257)
        return Image.fromarray(np.rint(np.nan_to_num(levels).clip(0, 255)).astype(np.uint8))
    if image.has_transparency_data:
        mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
        layer, paper = image.convert(f"{mode}A"), Image.new(mode, image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def to_srgb(image: Image.Image, space: Space) -> Image.Image:
    if isinstance(space, bytes) and (transform := _icc_transform(space, image.mode)):
        return transform.apply(image)
    image = image if image.mode == "RGB" else image.convert("RGB")
    if isinstance(space, Coding) and (space.primaries in _WIDE_GAMUTS or space.transfer in (_LINEAR, _PQ, _HLG)):
        return _recode(image, space)
    return image


@lru_cache(maxsize=32)
def _icc_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that changes nothing, is damaged, or is meant for another mode."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    if mode == "RGB":
        swatch = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
        if np.abs(np.asarray(transform.apply(Image.fromarray(swatch)), int) - swatch).max() <= 1:
            return None
    return transform


def _recode(image: Image.Image, coding: Coding) -> Image.Image:
    light = _light_table(coding.transfer).take(np.asarray(image).reshape(-1, 3))  # [pixels, 3], with white at 1
    if coding.transfer == _HLG:
        # BT.2100's system gamma for a 1,000-nit display.
        light *= (light @ np.array([[0.2627], [0.6780], [0.0593]], np.float32)) ** 0.2 * (1000 / _HDR_WHITE_NITS)
    if primaries := _WIDE_GAMUTS.get(coding.primaries):
        light = light @ np.linalg.solve(_to_xyz(_SRGB), _to_xyz(primaries)).T.astype(np.float32)
    if coding.transfer in (_PQ, _HLG):
        # Reinhard's curve above the knee, on the brightest channel so that highlights keep their hue.
        peak = np.maximum(np.maximum.reduce(list(light.T)), _KNEE)[:, None]
        excess = peak - _KNEE
        light *= (_KNEE + excess / (1 + excess / (1 - _KNEE))) / peak
    levels = (light.clip(0, 1) * (_LEVELS - 1) + 0.5).astype(np.uint16)
    return Image.fromarray(_srgb_table().take(levels).reshape(image.height, image.width, 3))


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> np.ndarray:
    x, y = np.array([*primaries, _D65]).T
    columns = np.stack([x, y, 1 - x - y]) / y
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


@cache
def _light_table(transfer: int) -> np.ndarray:
    """Linear light for each 8-bit value, by the formulas of H.273. Screens show ordinary video with sRGB's curve."""
    signal = np.linspace(0, 1, 256)
    if transfer == _PQ:
        power = signal ** (32 / 2523)
        nits = 10_000 * (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)
        light = nits / _HDR_WHITE_NITS
    elif transfer == _HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    elif transfer == _GAMMA_22:
        light = signal**2.2
    elif transfer == _LINEAR:
        light = signal
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32)


@cache
def _srgb_table() -> np.ndarray:
    light = np.linspace(0, 1, _LEVELS)
    signal = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(signal * 255).astype(np.uint8)
