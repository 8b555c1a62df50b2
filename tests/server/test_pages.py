import posixpath
import re


def test_the_page_preloads_just_the_modules_that_the_timeline_imports(stranger):
    def text(path):
        with stranger.get(path) as reply:
            assert reply.status_code == 200
            return reply.text

    needed = ["/static/js/main.js", "/static/js/pages/photos.js"]
    for module in needed:
        imported = re.findall(r'from "(\.[^"]+)"', text(module))
        needed += {posixpath.normpath(f"{module}/../{name}") for name in imported} - set(needed)
    assert sorted(re.findall(r'rel="modulepreload" href="([^"]+)"', text("/"))) == sorted(needed[1:])
