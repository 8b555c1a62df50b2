"""How a reader's answer is put when it may be wrong."""

UNSURE = 0.5


def hedged(said: str, confidence: float) -> str:
    return f"{said[:1].upper()}{said[1:]}" if confidence >= UNSURE else f"I'm not sure, but perhaps {said}"
