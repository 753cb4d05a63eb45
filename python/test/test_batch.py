import csv
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import distributed
import pytest
from support import (
    APPROX,
    TIMEOUT,
    cut,
    encode,
    make_clips,
    needs_ffmpeg,
    wait_for,
    write_y4m,
    y4m,
)

import vmaf
from vmaf import batch
from vmaf._cli import main
from vmaf.batch import _runner, _tasks
from vmaf.batch._processes import Processes


@pytest.fixture
def tasks(monkeypatch):
    """Runs tasks in this process, and lists the frames that each was asked for."""
    asked = []

    def submit(function, job, *arguments):
        asked.append(arguments[-1].get("frames"))
        future = Future()
        try:
            future.set_result(function(job, *arguments))
        except vmaf.VmafError as error:
            future.set_exception(error)
        return future

    @contextmanager
    def workers(*_):
        yield _runner.Workers(submit)

    monkeypatch.setattr(_runner, "local_workers", workers)
    return asked


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def assert_as_single_run(outcome):
    job, stored = outcome.job, vmaf.Result.load(outcome.path)
    single = vmaf.score(job.reference, job.distorted, **job.options)
    assert stored == single
    assert {key: stored.info[key] for key in single.info} == single.info


@pytest.mark.parametrize(
    ("options", "n_parts"),
    [
        ({"features": ["psnr", "worst_block", "motion=motion_five_frame_window=true"]}, 4),
        ({"subsample": 2, "frame_cnt": 7, "frame_skip_ref": 1, "frame_skip_dist": 1}, 3),
        ({"features": "psnr=enable_apsnr=true"}, 0),
        ({"sample": 2}, 0),
    ],
)
def test_joined_ranges_equal_the_single_run(files, tasks, options, n_parts):
    (outcome,) = batch.run([batch.Job(*files, options)], "out", split=2, **APPROX)
    assert_as_single_run(outcome)
    assert len(tasks) == 1 + n_parts


def test_a_long_job_keeps_every_frame_of_its_heat_maps(tasks):
    ramp = bytes(60 + x // 8 for x in range(216)) * 216
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W216 H216 F25:1 Cmono\n" + 4 * (b"FRAME\n" + ramp))
    job = batch.Job("a.y4m", "a.y4m", {"features": {"cambi": {"heatmaps_path": "batch"}}})
    assert statuses(batch.run([job], "out", split=2, **APPROX)) == ["scored"]
    vmaf.score("a.y4m", "a.y4m", features="cambi=heatmaps_path=single", **APPROX)
    maps = [{p.name: p.read_bytes() for p in Path(name).iterdir()} for name in ("batch", "single")]
    assert maps[0] == maps[1]
    assert len(tasks) == 1


@needs_ffmpeg
def test_joined_ranges_of_an_encode_equal_the_single_run(files, tasks):
    job = batch.Job(files[0], encode(files[1], "dis.mp4", "-bf", "2", "-g", "4"))
    assert_as_single_run(*batch.run([job], "out", split=3, **APPROX))
    assert tasks == [None, slice(0, 3), slice(3, 6), slice(6, None)]


def test_a_clip_that_is_shorter_than_it_seemed_is_still_scored(files, tasks, monkeypatch):
    monkeypatch.setattr(_tasks, "ranges", lambda *_: [slice(0, 9), slice(9, None)])
    assert_as_single_run(*batch.run([batch.Job(*files)], "out", **APPROX))


def test_a_rerun_scores_only_what_is_missing_damaged_or_changed(clips, files, tasks):
    jobs = [batch.Job(files[0], write_y4m(f"{name}.y4m", clips[1]), name=name) for name in "abcdef"]
    assert statuses(batch.run(jobs, "out", **APPROX)) == 6 * ["scored"]
    Path("out/a.json").unlink()
    Path("out/b.json").write_text('{"format": 1, "fr')
    write_y4m("c.y4m", make_clips(noise=30)[1])
    os.utime("c.y4m", (1, 1))
    jobs[3] = batch.Job(files[0], "d.y4m", {"features": "psnr"}, "d")
    Path("e.y4m").unlink()
    outcomes = batch.run(jobs, "out", threads=1, **APPROX)
    assert statuses(outcomes) == 4 * ["scored"] + 2 * ["kept"]
    assert len(tasks) == 10
    assert_as_single_run(outcomes[2])


def test_a_result_of_a_later_format_is_not_replaced(files, tasks):
    Path("out").mkdir()
    Path("out/a.json").write_text('{"format": 2}')
    (outcome,) = batch.run([batch.Job(*files, name="a")], "out", **APPROX)
    assert "has format 2" in outcome.error and not tasks
    assert Path("out/a.json").read_text() == '{"format": 2}'


def test_an_interrupted_batch_keeps_what_it_finished(files, tasks):
    def interrupt(_):
        raise KeyboardInterrupt

    jobs = [batch.Job(*files, name=name) for name in "ab"]
    with pytest.raises(KeyboardInterrupt):
        batch.run(jobs, "out", on_outcome=interrupt, **APPROX)
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.json", "summary.csv"]
    assert statuses(batch.run(jobs, "out", **APPROX)) == ["kept", "scored"]


def test_an_interrupted_rerun_keeps_the_table(files, tasks):
    def interrupt(_):
        raise KeyboardInterrupt

    jobs = [batch.Job(*files, name=name) for name in "ab"]
    batch.run(jobs, "out", **APPROX)
    table = Path("out/summary.csv").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        batch.run(jobs, "out", on_outcome=interrupt, **APPROX)
    assert Path("out/summary.csv").read_bytes() == table


def test_a_repeated_job_is_run_once_and_a_repeated_name_fails_its_job(files, tasks):
    assert len(batch.run(2 * [batch.Job(*files)], "out", **APPROX)) == 1
    jobs = [batch.Job(*files, name="a"), batch.Job(*files[::-1], name="a")]
    outcomes = batch.run(jobs, "out", **APPROX)
    assert statuses(outcomes) == ["scored", "failed"]
    assert outcomes[1].error == 'an earlier job is named "a"'


def test_the_command_fails_only_the_bad_jobs(clips, files, expected, capsys):
    Path("cut.y4m").write_bytes(y4m(clips[1])[:-9])
    write_y4m("short.y4m", cut(clips[1], 5))
    rows = [(files[1], "=1+1"), ("cut.y4m", ""), ("gone.y4m", ""), ("", ""), ("short.y4m", "")]
    lines = [f"{files[0]};{path};{name}\n" for path, name in rows]
    Path("jobs.csv").write_text("Reference;Distorted;Name\n" + "".join(lines))
    words = ["batch", "jobs.csv", "--out=out", "-q", "--split=3", "--processes=2", "--backend=cpu"]
    assert main([*words, "--model=vmaf_approx"]) == 1
    assert sorted(line.split(": ")[:2] for line in capsys.readouterr().err.splitlines()) == [
        ["error", "cut"],
        ["error", "gone"],
        ["error", "line 5"],
        ["warning", "short"],
    ]
    table = list(csv.DictReader(Path("out/summary.csv").read_text().splitlines()))
    assert [row["status"] for row in table] == ["ok", "failed", "failed", "failed", "ok"]
    assert (table[0]["name"], float(table[0]["vmaf.mean"])) == ("'=1+1", expected.pool())
    assert vmaf.Result.load(Path("out", table[0]["result"])) == expected
    assert "frame 8" in table[1]["message"] and table[4]["frames"] == "5"
    assert not multiprocessing.active_children()


def test_a_task_that_kills_its_worker_fails_alone(monkeypatch):
    monkeypatch.setattr("vmaf.batch._processes.ATTEMPTS", 2)
    with closing(Processes(1)) as pool:
        deadly, harmless = pool.submit(os._exit, 9), pool.submit(abs, -1)
        with pytest.raises(vmaf.VmafError, match="died 2 times, the last with status 9"):
            deadly.result()
        assert harmless.result() == 1


def reader_of(pipe, processes):
    for process in processes:
        try:
            if any(fd.resolve() == pipe for fd in Path(f"/proc/{process.pid}/fd").iterdir()):
                return process
        except OSError:
            continue
    return None


def run_and_kill_a_worker(clips, files, workers, **options):
    """One job reads a pipe. The worker that opens it is killed, and another gets the whole clip."""
    pipe = Path("pipe").absolute()
    os.mkfifo(pipe)
    killed = []

    def feed():
        with pipe.open("wb", buffering=0) as first:
            first.write(y4m(cut(clips[1], 4)))
            killed.append(wait_for(lambda: reader_of(pipe, workers())))
            write_y4m("whole.y4m", clips[1]).replace(pipe)
            os.kill(killed[0].pid, signal.SIGKILL)
            wait_for(lambda: killed[0] not in workers())

    threading.Thread(target=feed, daemon=True).start()
    jobs = [batch.Job(*files, name="before"), batch.Job(files[0], pipe, name="victim")]
    jobs += [batch.Job(*files, name="after"), batch.Job(files[0], "gone.y4m")]
    outcomes = batch.run(jobs, "out", split=3, **APPROX, **options)
    assert killed and statuses(outcomes) == ["scored", "scored", "scored", "failed"]
    assert "gone.y4m" in outcomes[3].error
    for outcome in outcomes[:3]:
        assert_as_single_run(outcome)


def test_a_killed_process_loses_nothing(clips, files):
    run_and_kill_a_worker(clips, files, multiprocessing.active_children, processes=2)


def test_a_killed_dask_worker_loses_nothing(clips, files):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": True}
    with ExitStack() as stack:
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, **options))
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        start += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        start += ["--dashboard-address=127.0.0.1:0", "--local-directory=."]
        workers = [stack.enter_context(subprocess.Popen(start)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        cluster.wait_for_workers(2, TIMEOUT)

        def alive():
            return [worker for worker in workers if worker.poll() is None]

        run_and_kill_a_worker(clips, files, alive, scheduler=cluster.scheduler_address)
        assert len(alive()) == 1
