"""An input file that grows, shrinks or is overwritten during the run."""

import fcntl
import json
import os
import subprocess
import termios
import time

from encodes import AV1, X264, EncodeTest
from support import EARLIER_LOG, FAILED, GATE, PSNR, TIMEOUT, VMAF, CliTest, main, make_pair

LOST = r"\Avmaf: error: .*{} was cut short or became unreadable[^\n]*\n\Z"
OVERWRITTEN = r"\Avmaf: warning: dis.y4m was modified while it was being scored[^\n]*\n\Z"


def run_with_change(test, reference, name, change, *flags):
    """Calls `change(path)` after the first frame of the encode `name` has been read, and before the
    second of the reference, a Y4M stream, arrives. Returns the exit code and standard error."""
    path = test.folder / name
    os.utime(path, (1, 1))  # so that a coarse clock still shows a change
    test.write("log.json", EARLIER_LOG)
    pause = reference.index(b"FRAME\n", reference.index(b"FRAME\n") + 1) + 64
    command = [VMAF, *test.backend, "-r-", "-d", name, *PSNR, "-olog.json", *map(str, flags)]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=test.folder, env=test.env, **pipes) as run:
        run.stdin.write(reference[:pause])
        run.stdin.flush()
        while run.poll() is None and any(fcntl.ioctl(run.stdin, termios.FIONREAD, bytes(4))):
            time.sleep(0.005)
        change(path)
        errors = run.communicate(reference[pause:], timeout=TIMEOUT)[1].decode()
    return run.returncode, errors


def assert_cut_is_refused(test, reference, name, keep, *flags):
    status, errors = run_with_change(test, reference, name, lambda p: os.truncate(p, keep), *flags)
    test.assertRegex(errors, LOST.format(name))
    test.assertEqual((status, test.files()["log.json"]), (FAILED, EARLIER_LOG))


class Uncompressed(CliTest):
    ref, dis = make_pair(frames=4)

    def change(self, change, *flags):
        return run_with_change(self, self.ref.y4m(), "dis.y4m", change, *flags)

    def logged_frames(self):
        return len(json.loads(self.read("log.json"))["frames"])

    def test_a_file_that_shrinks_is_not_taken_for_a_shorter_clip(self):
        for name, pack, flags in (
            ("dis.y4m", lambda clip: clip.y4m(), ()),
            ("dis.yuv", lambda clip: clip.raw(), self.dis.geometry()),
        ):
            two_frames = len(pack(self.dis.cut(0, 2)))
            for keep in (0, two_frames, two_frames + 3, two_frames + 99):
                with self.subTest(name, keep=keep):
                    self.write(name, pack(self.dis))
                    assert_cut_is_refused(self, self.ref.y4m(), name, keep, *flags)

    def test_a_cut_that_takes_no_scored_frame_keeps_the_scores(self):
        two_frames = len(self.dis.cut(0, 2).y4m())
        status, errors = self.change(lambda path: os.truncate(path, two_frames), "--frame_cnt=2")
        self.assertRegex(errors, OVERWRITTEN)
        self.assertEqual((status, self.logged_frames()), (0, 2))

    def test_a_file_that_is_overwritten_is_warned_of(self):
        for flags, expected in (((), 0), (("--strict",), GATE)):
            self.write("dis.y4m", self.dis.y4m())
            status, errors = self.change(lambda path: path.write_bytes(self.ref.y4m()), *flags)
            self.assertRegex(errors.splitlines(keepends=True)[0], OVERWRITTEN)
            self.assertEqual((status, self.logged_frames()), (expected, 4))

    def test_a_file_that_grows_is_scored_to_its_new_end(self):
        start = self.dis.cut(0, 2).y4m()
        self.write("dis.y4m", start)

        def append(path):
            with path.open("ab") as file:
                file.write(self.dis.y4m()[len(start) :])

        self.assertEqual((*self.change(append), self.logged_frames()), (0, "", 4))

    def test_a_file_that_is_replaced_by_a_rename_is_still_the_one_scored(self):
        self.write("new.y4m", b"")
        outcome = self.change((self.folder / "new.y4m").replace)
        self.assertEqual((*outcome, self.logged_frames()), (0, "", 4))


class Compressed(EncodeTest):
    LOOPS = 40  # far more than a demuxer and a decoder read ahead
    NAMES = ("long.mp4", "long.mkv", "long.ts", "long.h264", "long.ivf", "long.obu")
    encodes = (("x264.mp4", f"{X264} -qp 0"), ("av1.mp4", AV1))

    @classmethod
    def prepare(cls):
        cls.make(
            *(f"-stream_loop {cls.LOOPS - 1} -i {name}" for name, _ in cls.encodes),
            *(f"-map {int(name.endswith(('ivf', 'obu')))} -c copy {name}" for name in cls.NAMES),
        )

    def test_a_file_that_shrinks_is_not_taken_for_a_shorter_clip(self):
        header, frames = self.content("source.y4m").split(b"\n", 1)
        reference = header + b"\n" + frames * self.LOOPS
        for name in self.NAMES:
            with self.subTest(name):
                self.write(f"own-{name}", self.content(name))
                assert_cut_is_refused(self, reference, f"own-{name}", 0, "--threads=0")


if __name__ == "__main__":
    main()
