from tests.album import shot


def test_a_rejected_screenshot_leaves_the_search_for_them(library, photos):
    paths = [shot(photos, name=f"Screenshot {number}.jpg") for number in (1, 2)]
    library.add(photos)
    library.reject("screenshot", library.item_at(paths[0]).id)
    assert [found.path for found in library.search("screenshots").results] == [str(paths[1])]
