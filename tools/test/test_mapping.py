"""Large frames of a file are scored where they lie, to the same effect as those of a pipe."""

import mmap
import os
import random
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import BAD_FRAMES, EARLIER_LOG, FAILED, PAIR, TIMEOUT, VMAF, CliTest, main

W, H = 1281, 1025
SAMPLES = W * H + 2 * 641 * 513
FEATURES = ("-n", "--feature=psnr", "--feature=motion", "--feature=vif", "--feature=adm")


def noise(seed, depth, frames=3, pad=""):
    """With words, the second frame lies at an odd address if the first is at an even one."""
    clip = f"YUV4MPEG2 W{W} H{H} F25:1 C420{'p10' if depth > 8 else ''}{pad}\n".encode()
    for index in range(frames):
        data = bytearray(random.Random(seed + index).randbytes(SAMPLES << (depth > 8)))
        if depth > 8:
            data[1::2] = data[1::2].translate(bytes(range(4)) * 64)
        clip += b"FRAME" + b" Xa" * min(index, 1) + b"\n" + data
    return clip


class Mapping(CliTest):
    def test_the_scores_are_those_of_a_team_that_copies(self):
        for depth in (8, 10):
            self.write_pair(noise(0, depth), noise(9, depth, pad=" Xb"))
            copied = self.log(*PAIR, *FEATURES, "--threads=24")
            for threads in (0, 2):
                self.assertEqual(self.log(*PAIR, *FEATURES, f"--threads={threads}"), copied)

    def test_a_bad_sample_is_named_in_a_plane_that_is_not_scored(self):
        for pad in ("", " Xb"):
            clip = bytearray(noise(9, 10, pad=pad))
            clip[-1] = 8
            self.write_pair(noise(0, 10), bytes(clip))
            self.refuses(BAD_FRAMES, "frame 2 has a Cr sample", *PAIR, "-n", "--feature=vif")

    def test_a_frame_that_lacks_its_last_byte_is_refused(self):
        self.write_pair(noise(0, 8), noise(9, 8)[:-1])
        self.refuses(BAD_FRAMES, "frame 2", *PAIR, "-n", "--feature=vif")

    def test_a_sample_that_comes_and_goes_is_refused_or_missed(self):
        self.write("ref.yuv", bytes(16384 * 32 * 6))
        flags = "-r ref.yuv -d ref.yuv -w 16384 -h 32 -p 444 -b 10 -n --feature=psnr --threads=0"
        done = threading.Event()

        def toggle():
            with (self.folder / "ref.yuv").open("r+b") as file, mmap.mmap(file.fileno(), 0) as clip:
                while not done.is_set():
                    for high_byte in (8, 0) * 1000:
                        clip[-1] = high_byte

        with ThreadPoolExecutor() as pool:
            toggling = pool.submit(toggle)
            try:
                for _ in range(30):
                    self.assertIn(self.vmaf(*flags.split()).returncode, (0, BAD_FRAMES))
            finally:
                done.set()
            toggling.result()

    def cut_while_scored(self, keep, restore):
        """An encode loses bytes of its only frame while the command waits for another encode's.
        No later read can notice: the run ends there, or waits until the file is whole again."""
        one, two = noise(0, 8, frames=1), noise(9, 8, frames=2)
        self.write("dis.y4m", one)
        self.write("summary.json", EARLIER_LOG)
        self.write("dis.json", EARLIER_LOG)
        path = (self.folder / "dis.y4m").resolve()
        os.mkfifo(pipe := self.folder / "other.y4m")
        flags = ["-r-", "-ddis.y4m", "-d", pipe, *FEATURES, *self.backend, "--threads=0"]
        flags += ["--summary=summary.json", "-o{name}.json", f"--frame_cnt={1 + restore}"]
        flags += ["--feature=speed_temporal"]  # keeps the frame mapped until the next one
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([VMAF, *flags], cwd=self.folder, env=self.env, **pipes) as run:
            with pipe.open("wb", buffering=0) as other:
                # No pipe holds a frame, so the command has come to it when the write ends.
                other.write(one[:99])
                run.stdin.write(two[: len(one)])
                run.stdin.flush()
                other.write(one[99:-1])
                if str(path) not in Path(f"/proc/{run.pid}/maps").read_text():
                    run.kill()
                    self.skipTest("this system does not map the file")
                os.truncate(path, keep(len(one)))
                other.write(one[-1:])
            if restore:
                run.stdin.write(two[len(one) : -1])
                self.write("dis.y4m", one)
            errors = run.communicate(two[-1:] * restore, timeout=TIMEOUT)[1].decode()
        self.assertIn("dis.y4m was cut short or became unreadable", errors)
        self.assertEqual(run.returncode, FAILED)
        self.assertEqual(self.files()["summary.json"], EARLIER_LOG)
        self.assertEqual(self.files()["dis.json"], EARLIER_LOG)

    def test_a_file_that_is_emptied_gives_an_error_and_no_scores(self):
        self.cut_while_scored(lambda size: 0, restore=False)

    def test_so_does_one_that_loses_a_byte(self):
        self.cut_while_scored(lambda size: size - 1, restore=False)

    def test_so_does_one_that_is_whole_again_by_the_end(self):
        self.cut_while_scored(lambda size: size // 2, restore=True)

    def test_a_parent_that_blocks_the_signal_makes_no_difference(self):
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGBUS])
        self.addCleanup(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        self.cut_while_scored(lambda size: 0, restore=False)


if __name__ == "__main__":
    main()
