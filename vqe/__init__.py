"""Encoders and the concept vocabulary: words and pixels in, vectors and scores out."""

import os

# Both libraries report usage by default, and read these when they are imported.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
