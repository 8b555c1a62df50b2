"""The published models that listen."""

from vqe.hub import Published

WHISPER = Published(
    "speech model",
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    (
        *("config.json", "generation_config.json", "preprocessor_config.json"),
        *("tokenizer.json", "tokenizer_config.json", "model.safetensors"),
    ),
    "290 MB",
)
CLAP = Published(
    "sound model",
    "laion/clap-htsat-fused",
    "365dea6ef167def6676140ed93bbc43f84dabb28",
    ("config.json", "preprocessor_config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"),
    "620 MB",
)
