"""What clients may keep, and how they learn that it still holds."""

from flask import Response, request

DAY_SECONDS = 24 * 3600
PICTURE_SECONDS = 300  # short, since an edited file keeps its item and so its address


def kept_for(seconds: int, response: Response) -> Response:
    response.headers["Cache-Control"] = f"private, max-age={seconds}"
    return response


def add_validator(response: Response) -> Response:
    """JSON stays out of browsers' caches on disk, but a client that keeps a reply itself can ask if it has changed."""
    if request.method in ("GET", "HEAD") and response.status_code == 200 and response.is_json:
        if not response.direct_passthrough:
            response.add_etag()
        response.make_conditional(request)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
