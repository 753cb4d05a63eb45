"""Ctrl-C. The encode comes through a pipe, so the test decides how far the run has got."""

import fcntl
import json
import signal
import subprocess
import termios
import time
from contextlib import suppress

from support import (
    APPROX,
    EARLIER_LOG,
    INTERRUPTED,
    PAIR,
    REF,
    TIMEOUT,
    VMAF,
    CliTest,
    main,
    make_pair,
)

FILES = ("-olog.json", "--precision=max", "--summary=summary.json")


class Interruption(CliTest):
    ref, dis = make_pair(frames=40)

    def feed(self, child, data):
        """Returns when the child has read it all."""
        child.stdin.write(data)
        deadline = time.monotonic() + TIMEOUT
        while any(fcntl.ioctl(child.stdin, termios.FIONREAD, bytes(4))):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def interrupt(self, n_frames, *flags, then=None, number=signal.SIGINT):
        """Signals in the middle of frame `n_frames`. Returns the exit code and standard error."""
        command = [VMAF, *self.backend, *REF, "-d-", APPROX, *FILES, *flags]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        content, cut = self.dis.y4m(), len(self.dis.cut(0, n_frames + 1).y4m()) - 100
        with subprocess.Popen(command, cwd=self.folder, env=self.env, **pipes) as child:
            try:
                self.feed(child, content[:cut])
                child.send_signal(number)
                if then:
                    then(child, content[cut:])
                return child.wait(TIMEOUT), child.stderr.read().decode()
            finally:
                child.kill()

    def assert_partial(self, log_name, summary_name, n_frames):
        log, summary = (json.loads(self.read(name)) for name in (log_name, summary_name))
        self.assertEqual(log["frames"], self.log(*PAIR, APPROX, "--frame_cnt", n_frames)["frames"])
        (result,) = summary["results"]
        self.assertEqual((summary["partial"], summary["passed"]), (True, False))
        self.assertEqual(
            (result["frames"], result["log"], result["warnings"]), (n_frames, log_name, [])
        )

    def test_the_frames_done_are_kept_even_if_a_pipe_has_stalled(self):
        status, said = self.interrupt(5, "--threads=2", "--fail-below=vmaf.min=101")
        self.assertEqual(status, INTERRUPTED)
        self.assertRegex(said, r"vmaf: interrupted: .* in summary.json, log.json\n\Z")
        self.assert_partial("log.json", "summary.json", 5)

    def test_earlier_files_are_kept_and_partial_ones_go_beside_them(self):
        for name in ("log.json", "summary.json"):
            self.write(name, EARLIER_LOG)
        before = self.files()
        # Ctrl-C also ends the program that feeds the pipe, which leaves a truncated frame.
        status, _ = self.interrupt(3, then=lambda child, _: child.stdin.close())
        self.assertEqual(status, INTERRUPTED)
        self.assert_partial("log.json.partial", "summary.json.partial", 3)
        after = self.files()
        self.assertEqual({name: after[name] for name in before}, before)
        self.assertEqual(len(after), len(before) + 2)

    def test_a_run_stops_although_frames_keep_coming(self):
        def go_on(child, rest):
            with suppress(BrokenPipeError):
                child.stdin.write(rest)

        for number in (signal.SIGINT, signal.SIGTERM):
            (self.folder / "log.json").unlink(missing_ok=True)
            self.assertEqual(self.interrupt(4, then=go_on, number=number)[0], 128 + number)
            frames = json.loads(self.read("log.json"))["frames"]
            self.assertIn(len(frames), (4, 5))  # the former if the rest came too late
            if len(frames) == 5:
                self.assertEqual(frames, self.log(*PAIR, APPROX)["frames"][:5])

    def test_an_aligned_run_stops_too(self):
        self.assertEqual(self.interrupt(30, "--align")[0], INTERRUPTED)
        frames = json.loads(self.read("log.json"))["frames"]
        self.assertEqual(frames, self.log(*PAIR, APPROX, "--frame_cnt", len(frames))["frames"])

    def test_before_the_first_frame_nothing_is_written(self):
        before = self.files()
        for n_frames, flags in ((0, ()), (3, ("--frames=20:",))):
            said = "vmaf: error: interrupted before the first frame\n"
            self.assertEqual(self.interrupt(n_frames, *flags), (INTERRUPTED, said))
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    main()
