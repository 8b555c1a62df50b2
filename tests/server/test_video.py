import io
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from ingest.media import conversions
from tests.makers import video

SECONDS, RATE, HLG = 6, 60, 18


@pytest.fixture
def clip(library, photos):
    """As an upright phone saves it: HEVC in 10 bits. Its left half brightens by the second; it beeps from 4 s."""
    with av.open(photos / "phone.mov", "w") as out:
        options = {"preset": "ultrafast", "x265-params": "log-level=none:keyint=120:pools=none"}
        picture = out.add_stream("libx265", RATE, options, width=128, height=64, pix_fmt="yuv420p10le")
        picture.codec_context.color_trc = HLG
        picture.set_display_rotation(-90)
        sound = out.add_stream("aac", 44_100, layout="mono")
        for second in range(SECONDS):
            pixels = np.zeros((64, 128, 3), np.uint8)
            pixels[:, :64] = 40 * (second + 1)
            for _ in range(RATE):
                out.mux(picture.encode(av.VideoFrame.from_ndarray(pixels)))
            wave = np.sin(np.arange(44_100, dtype=np.float32) / 10)[None] * (second >= 4) / 2
            frame = av.AudioFrame.from_ndarray(wave, "fltp", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 44_100, second * 44_100, Fraction(1, 44_100)
            out.mux(sound.encode(frame))
        out.mux(picture.encode() + sound.encode())
    library.add(photos, quick=True)
    return next(library.items())


@pytest.mark.parametrize(("form", "codec"), [("mp4", "h264"), ("webm", "vp8")])
def test_a_phone_video_plays_upright_from_the_moment_with_its_sound(client, clip, form, codec):
    reply = client.get(f"/api/v1/items/{clip.id}/video?start=3.5&format={form}")
    assert reply.mimetype == f"video/{form}"
    with av.open(io.BytesIO(reply.data)) as played:
        assert (played.streams.video[0].name, played.streams.video[0].codec_context.color_trc) == (codec, HLG)
        frames = list(played.decode())
    pictures = [frame for frame in frames if isinstance(frame, av.VideoFrame)]
    first = pictures[0].to_ndarray(format="rgb24")
    assert (first.shape, pictures[0].rotation, pictures[0].format.name) == ((128, 64, 3), 0, "yuv420p")
    assert (first[:60].mean(), first[68:].mean()) == pytest.approx((160, 0), abs=6)
    assert (len(pictures), pictures[-1].time) == (pytest.approx(75, abs=2), pytest.approx(2.5, abs=0.1))
    beep = next(frame for frame in frames if isinstance(frame, av.AudioFrame) and frame.to_ndarray().max() > 0.2)
    assert beep.time == pytest.approx(0.5, abs=0.1)


def test_a_camcorders_video_plays_and_what_cannot_is_an_error(client, library, gate, photos):
    path = video(photos / "silent.mts", seconds=8)
    library.add(photos, quick=True)
    address = f"/api/v1/items/{library.item_at(path).id}/video"
    with av.open(io.BytesIO(client.get(f"{address}?start=6").data)) as played:  # far past its only key frame
        assert len(list(played.decode())) == 10
    assert client.get(f"{address}?start=60").status_code == 400
    assert client.get(f"/api/v1/items/{gate.id}/video").status_code == 400
    path.write_bytes(b"no longer a video")
    assert client.get(address).status_code == 503


def test_a_further_conversion_ends_the_oldest(photos, monkeypatch):
    noise = [Image.effect_noise((640, 480), 80).convert("RGB") for _ in range(15)]
    path, running = str(video(photos / "noise.mp4", frames=noise)), conversions.Conversions()
    monkeypatch.setattr(conversions, "AT_ONCE", 1)
    older, newer = running.stream(path, 0, "mp4"), running.stream(path, 0, "mp4")
    begun = next(older)
    whole = b"".join(newer)
    assert len(begun + b"".join(older)) < len(whole) / 2
