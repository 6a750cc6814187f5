import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from attic.errors import NotFound
from attic.store.layout import find_project
from attic_app.desktop.runtime.worker import WorkerStopped


def test_writes_keep_their_order_and_finish_at_closing(services):
    done = []
    for number in range(5):
        services.background.write(lambda n=number: time.sleep(0.01 * (5 - n)) or done.append(n))
    services.close()
    assert done == [0, 1, 2, 3, 4]


def test_a_late_answer_to_an_old_question_is_dropped(services, settle):
    answers, started, release = [], threading.Event(), threading.Event()
    services.background.read(lambda: started.set() or release.wait(), answers.append, channel="q")
    started.wait()
    services.background.read(lambda: "new", answers.append, channel="q")
    release.set()
    settle()
    assert answers == ["new"]


def test_the_worker_is_another_process_and_is_replaced_if_it_dies(services, settle, tmp_path):
    outcomes = []
    compute = partial(services.background.compute, done=outcomes.append, failed=outcomes.append)
    compute(os.getpid)
    compute(find_project, tmp_path / "missing")
    compute(int, "x")
    compute(os._exit, 1)
    compute(os.getpid)
    settle()
    assert [type(each) for each in outcomes] == [int, NotFound, RuntimeError, WorkerStopped, int]
    assert len({os.getpid(), outcomes[0], outcomes[-1]}) == 3


def test_the_worker_imports_nothing_from_the_working_folder(
    services, settle, tmp_path, monkeypatch
):
    (tmp_path / "pickle.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    services.background.compute(os.getpid)
    settle()
    assert not Path("ran").exists()


def test_closing_does_not_wait_for_the_worker(services, qtbot):
    services.background.compute(time.sleep, 3600)
    qtbot.wait(50)
    services.close()
    assert services.background.idle
    assert not any(thread.is_alive() for thread in services.background._computes._threads)


def test_there_is_one_worker_at_a_time(services, qtbot, tmp_path):
    started = tmp_path / "started"
    slow = f"import time; open({str(started)!r}, 'w').close(); time.sleep(3600)"
    services.background.compute(exec, slow)
    qtbot.waitUntil(started.exists)
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(services.background.in_worker, abs, (-1,))
        finished = wait([answer], timeout=0.5).done
        services.close()
        assert (finished, type(answer.exception(10))) == (set(), WorkerStopped)
