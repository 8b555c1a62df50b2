from memexqa.indexing.pace import Pace


def estimates(lengths):
    pace = Pace()
    return [pace.seconds_left(2 * step, waiting) for step, waiting in enumerate(lengths)]


def test_the_time_left_follows_the_pace_once_there_is_one():
    assert estimates([100, 100, 100, 90, 80, 70, 0]) == [None, None, None, None, 16, 14, None]


def test_files_that_a_scan_adds_lengthen_the_time_and_leave_the_pace():
    assert estimates([100, 90, 80, 1000, 990])[-2:] == [200, 198]


def test_a_slower_pace_replaces_an_old_one():
    assert estimates([*range(9000, 5000, -100), *range(5000, 4000, -10)])[-1] == 4010 / 5
