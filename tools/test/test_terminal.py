"""What a person at a terminal sees."""

import os
import pty
import re
import tty

from support import FAILED, PAIR, PSNR, REF, CliTest, linear_model, main

MODEL = "-mpath=m.json"


class Terminal(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.json", linear_model())

    def watch(self, *args, **options):
        """Returns what a terminal on standard error is sent, and standard output."""
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, device)
        tty.setraw(device)
        done = self.vmaf(*args, stderr=device, **options)
        os.write(device, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        return shown[:-1].decode(), done.stdout

    def test_progress_shows_speed_and_time_left_and_then_the_score(self):
        shown, printed = self.watch(*PAIR, MODEL, "-o", "log")
        self.assertEqual(printed, "")
        self.assertRegex(shown, r"\AVMAF version \S+\npicture pool: \d+ pictures")
        self.assertRegex(shown, r"\nbackend: (cpu|cuda) \(.+\): psnr")
        self.assertRegex(shown, r"\r1 frame  . \d+\.\d\d FPS, 33%, \d+:\d\d:\d\d left\x1b\[K")
        score = re.escape(self.succeeds(*PAIR, MODEL))
        self.assertRegex(shown, rf"\r3 frames . \d+\.\d\d FPS\x1b\[K\n(.*\n){{3}}{score}\Z")

    def test_time_left_follows_the_frames_asked_for(self):
        self.assertIn(" 50%", self.watch(*PAIR, MODEL, "--frame_cnt", 2)[0])
        self.assertIn(" 50%", self.watch(*PAIR, MODEL, "--frame_skip_dist", 1)[0])

    def test_without_a_log_the_score_is_shown_once(self):
        shown, printed = self.watch(*PAIR, MODEL)
        self.assertEqual(printed, self.succeeds(*PAIR, MODEL))
        self.assertNotIn("m.json", shown)

    def test_quiet_shows_nothing(self):
        self.assertEqual(self.watch(*PAIR, MODEL, "-q", "-o", "log"), ("", ""))

    def test_an_error_replaces_the_progress_line(self):
        self.write("dis.y4m", self.dis.y4m()[:-1])
        self.assertRegex(self.watch(*PAIR, MODEL)[0], r"\r\x1b\[Kvmaf: error: .*truncated.*\n\Z")

    def test_control_characters_are_shown_as_text(self):
        name = "é映\x1b[2J\n\x7f\x9b" + os.fsdecode(b"\x9b\xe0\x80\x9b\xe2")
        text = r"é映\x1b[2J\x0a\x7f\xc2\x9b\x9b\xe0\x80\x9b\xe2"
        self.refuses(FAILED, re.escape(f": {text}: "), *REF, "-d", name)
        self.write(name, linear_model())
        self.assertEqual(self.succeeds(*PAIR, f"-mpath={name}").split(": ")[0], text)

    def test_control_characters_from_inside_a_file_are_shown_as_text(self):
        self.write("dis.y4m", b"YUV4MPEG2 W64 H48 C\x1b]0;x\x07\n")
        self.refuses(FAILED, re.escape(r'"C\x1b]0;x\x07"'), *PAIR, *PSNR)


if __name__ == "__main__":
    main()
