import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import seeklib
from seeklib import Router, evaluation, parallel
from seeklib.base.progress import silent
from seeklib.text import meaning
from tests.browser.dashboard import free_port
from tests.oracles import oracle


def jobs(forum, progress=silent):
    """A grid, whose cells are jobs, and a replay, which is cut into batches."""
    return [
        evaluation.sweep(forum, "foci", {"alpha": [0.1, 1, 10], "beta": [0, 1]}, progress, questions=4).validation,
        Router("aardvark").fit(forum, "2024-01-10").replay(5),
    ]


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.fixture(scope="module")
def local(forum):
    return jobs(forum)


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr(parallel, "POSTS_FOR_PROCESSES", range(10**6))
    monkeypatch.setattr(parallel, "cpu_count", lambda: 2)


def process_id(corpus):
    return os.getpid()


def test_local_processes_give_the_same(forum, local, two_workers):
    assert os.getpid() not in parallel.run_jobs(process_id, forum, [(), ()], silent, "")
    assert_same(jobs(forum), local)


def test_local_processes_embed_the_same(two_workers, monkeypatch):
    try:
        model = meaning.SentenceModel(fetch=True)
    except seeklib.SeeklibError:
        pytest.skip("the sentence model cannot be fetched")
    texts = pd.Series([f"Who can lend me {count} ladders?" for count in range(20)])
    here = model.embed(texts)
    monkeypatch.setattr(meaning, "TEXTS_PER_JOB", 2)
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *arguments: pytest.fail("embedded in this process"))
    assert (model.embed(texts) == here).all()


@pytest.fixture
def dask(tmp_path):
    client_type, address = oracle("distributed").Client, f"tcp://127.0.0.1:{free_port()}"

    def start(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", address.rsplit(":")[-1], "--dashboard-address", "127.0.0.1:0")]
    processes += [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with client_type(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield address, client, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_also_when_a_worker_is_killed(forum, local, dask):
    address, client, worker = dask

    def kill_midway(done, step):
        if done > 0.15:
            worker.kill()

    with parallel.cluster(address):
        parallel.run_jobs(lambda corpus: time.sleep(0.3), forum, [()] * 8, silent, "")
        assert all(client.run(lambda: len(parallel._held)).values())  # both took part
        assert_same(jobs(forum, kill_midway), local)
    assert len(client.nthreads()) == 1


def test_an_absent_scheduler_is_named():
    oracle("distributed")
    with pytest.raises(seeklib.SeeklibError, match="No Dask scheduler answers"), parallel.cluster("nonsense://x"):
        pass


def slowly_or_failing(corpus, fails):
    time.sleep(0.1)
    if fails:
        raise seeklib.SeeklibError("as planned")
    return len(corpus.posts)


def test_one_caller_s_failure_leaves_another_s_jobs_alone(forum, two_workers):
    with ThreadPoolExecutor() as threads:
        failing, sound = (
            threads.submit(parallel.run_jobs, slowly_or_failing, forum, [(fails,)] * 8, silent, "")
            for fails in (True, False)
        )
    assert str(failing.exception()) == "as planned" and sound.result() == [len(forum.posts)] * 8


_KILLED_PARENT = """
import time
import pandas as pd
from seeklib import Corpus, parallel

def work(corpus):
    print("working", flush=True)
    time.sleep(60)

parallel.POSTS_FOR_PROCESSES = range(9)
parallel.cpu_count = lambda: 2
posts = pd.DataFrame({"post_id": ["1"], "author_id": ["ann"], "created_at": ["2024-01-01"], "text": [""]})
parallel.run_jobs(work, Corpus(posts), [(), ()], lambda done, step: None, "")
"""


def test_workers_end_with_a_parent_that_is_killed():
    line = [sys.executable, "-c", _KILLED_PARENT]
    parent = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        assert "working" in parent.stdout.readline()
    finally:
        parent.kill()
    parent.communicate(timeout=40)  # the pipe stays open for as long as any worker lives
