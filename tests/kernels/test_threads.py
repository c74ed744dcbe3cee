import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest

import srdmeta
from srdmeta.kernels import threads
from srdmeta.report.json import document, pieces
from tests.samples import random_table


def everything():
    return "".join(pieces(document(srdmeta.compare(random_table(70, 40, levels=30)))))


def test_any_number_of_threads_gives_the_same(monkeypatch):
    monkeypatch.setattr(threads, "WORTH_A_THREAD_SECONDS", 0)
    outputs = set()
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        outputs.add(everything())
    assert len(outputs) == 1


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork on this system")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_forks_and_joblib_workers_give_the_same():
    expected = everything()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: everything(), range(4))) == {expected}
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(everything).get(60) == expected
    assert joblib.Parallel(2)([joblib.delayed(everything)()]) == [expected]


def test_an_interrupt_stops_the_remaining_chunks():
    started = []

    def work(start, stop):
        started.append(start)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        threads.run_in_threads(work, 1000, seconds=100)
    assert len(started) <= threads.thread_count()
