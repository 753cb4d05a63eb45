"""The command without memory, past its limits, and killed while it writes."""

import itertools
import os
import resource
import signal
import subprocess
import unittest

from support import BAD_FRAMES, EARLIER_LOG, FAILED, PAIR, PSNR, USAGE, CliTest, linear_model, main

unsanitized = unittest.skipIf(os.environ["VMAF_SANITIZED"], "ASan manages memory itself")


def limit(kind, size):
    def apply():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(kind, (size, size))

    return {"preexec_fn": apply}


PIPED = ("-r", "ref.y4m", "-d", "-")
ONE_GB = limit(resource.RLIMIT_AS, 1 << 30)


class Killed(CliTest):
    def test_the_earlier_file_is_whole_wherever_writing_stops(self):
        for flags in ("--xml -o", "--json -o", "--csv -o", "--sub -o", "--summary"):
            args = (*PAIR, *PSNR, *flags.split(), "log")
            self.succeeds(*args)
            size = len(self.read("log"))
            self.write("log", EARLIER_LOG)
            # The kernel kills a process at the byte that passes this limit.
            for stop in (0, size - 50):
                done = self.vmaf(*args, **limit(resource.RLIMIT_FSIZE, stop))
                self.assertEqual(done.returncode, -signal.SIGXFSZ)
                self.assertEqual(self.files()["log"], EARLIER_LOG)


@unsanitized
class InOneGigabyte(CliTest):
    def endless(self, start, *args):
        """Runs on a pipe that holds `start`, and then zeros for ever."""
        self.write("start", start)
        feeder = subprocess.Popen(
            ["cat", self.folder / "start", "/dev/zero"], stdout=subprocess.PIPE
        )
        with feeder:
            self.refuses(*args, stdin=feeder.stdout, **ONE_GB)

    def test_a_size_past_the_limit_is_refused(self):
        for size in (b"W16385 H16", b"W16 H16385", b"W4294967312 H16", b"W-16 H16", b"W0 H16"):
            header = b"YUV4MPEG2 " + size + b"\nFRAME\n"
            self.endless(header, FAILED, "from 1 to 16384", *PIPED)
        raw = ("-h", 16, "-p", 420, "-b", 8)
        self.refuses(USAGE, "from 1 to 16384", *PAIR, "-w", 16385, *raw, **ONE_GB)

    def test_the_largest_size_runs_out_of_memory_cleanly(self):
        header = b"YUV4MPEG2 W16384 H16384 C444p16\nFRAME\n"
        self.write("ref.y4m", header)
        self.endless(header, FAILED, "out of memory", *PIPED, *PSNR, "--threads=0")

    def test_a_header_that_promises_much_is_not_believed(self):
        self.write_pair(*2 * [b"YUV4MPEG2 W16384 H16384 Cmono\nFRAME\n123"])
        self.refuses(BAD_FRAMES, "truncated", *PAIR, *PSNR, "--threads=0", **ONE_GB)

    def test_an_endless_line_is_refused(self):
        self.endless(b"YUV4MPEG2 ", FAILED, "limit of 65536", *PIPED)
        self.endless(b"YUV4MPEG2 W64 H48\nFRAME ", BAD_FRAMES, "limit", *PIPED, *PSNR)

    def test_a_model_past_its_limits_is_refused(self):
        self.refuses(FAILED, "limit of 16 MB", *PAIR, "-mpath=/dev/zero", **ONE_GB)
        svm = linear_model()["model_dict"]["model"]
        for model, cause in (
            (b"[" * 1000000, "depth"),
            (linear_model(feature_names=["psnr_y"] * 65), "1 to 64"),
            (linear_model(model=svm.replace("sv 1", "sv 2147483647")), "1 support vectors"),
        ):
            self.write("m.json", model)
            self.refuses(FAILED, cause, *PAIR, "-mpath=m.json", **ONE_GB)

    def test_too_many_threads_or_features_are_refused(self):
        self.refuses(USAGE, "0 to 1024", *PAIR, "--threads=1025", **ONE_GB)
        self.refuses(FAILED, "cannot start a thread", *PAIR, *PSNR, "--threads=1024", **ONE_GB)
        self.refuses(USAGE, "limit is 32", *PAIR, *33 * ["--feature=psnr"], **ONE_GB)


@unsanitized
@unittest.skipUnless("VMAF_INJECTOR" in os.environ, "making allocations fail needs glibc")
class WithoutMemory(CliTest):
    def attempt(self, n, args):
        """Returns the run, its log, its refused requests and the blocks that it left."""
        self.write("log", EARLIER_LOG)
        reader, writer = os.pipe()
        self.env |= {"VMAF_FAIL_AT": str(n), "VMAF_FAIL_REPORT": str(writer)}
        done = self.vmaf(*PAIR, "--threads=2", "--csv", "-o", "log", *args, pass_fds=[writer])
        os.close(writer)
        with os.fdopen(reader) as report:
            self.assertIn(done.returncode, (0, USAGE, FAILED), f"request {n}: {done.stderr}")
            return done, self.files()["log"], *map(int, report.read().split())

    def fail_each_request(self, *args):
        self.env["LD_PRELOAD"] = os.environ["VMAF_INJECTOR"]
        right = self.attempt(0, args)[1]
        names = self.files().keys()
        for n in itertools.count(1):
            done, log, refusals, left = self.attempt(n, args)
            where = f"request {n}"
            if done.returncode:
                self.assertRegex(done.stderr, r"\Avmaf: error: .*(memory|a thread).*\n\Z", where)
            self.assertEqual(log, EARLIER_LOG if done.returncode else right, where)
            self.assertEqual(left, 0, where)
            self.assertEqual(self.files().keys(), names, where)
            if not refusals:
                break
        self.assertGreater(n, 50)

    def test_each_allocation_and_thread_can_fail(self):
        self.write("m.json", linear_model())
        self.fail_each_request("-mpath=m.json:psnr.enable_mse=true", "--feature=motion=debug=true")

    def test_so_can_those_of_alignment_and_gates(self):
        self.fail_each_request(*PSNR, "--align", "--fail-below=psnr_y.p5=1")


if __name__ == "__main__":
    main()
