"""With many threads, several read each large frame of a file, to the same effect as one."""

import random

from support import BAD_FRAMES, PAIR, CliTest, main

MANY = "--threads=24"
W, H = 801, 603
SAMPLES = W * H + 2 * 401 * 302
WORK = (*PAIR, "-n", "--feature=psnr", "--feature=motion")


def noise(seed, depth, frames=3):
    clip = f"YUV4MPEG2 W{W} H{H} F25:1 C420{'p10' if depth > 8 else ''}\n".encode()
    for index in range(frames):
        data = bytearray(random.Random(seed + index).randbytes(SAMPLES << (depth > 8)))
        if depth > 8:
            data[1::2] = data[1::2].translate(bytes(range(4)) * 64)
        clip += b"FRAME" + b" Xa" * index + b"\n" + data
    return clip


class ManyReaders(CliTest):
    def test_the_scores_are_those_of_one_reader(self):
        for depth, more in ((8, ()), (10, ()), (10, ("--frame_skip_ref=1", "--frame_skip_dist=1"))):
            self.write_pair(noise(0, depth), noise(9, depth))
            self.assertEqual(self.log(*WORK, *more, MANY), self.log(*WORK, *more, "--threads=0"))

    def test_the_first_bad_sample_is_named(self):
        clip = bytearray(noise(9, 10))
        clip[-2 * SAMPLES + 2 * W * 400 + 1] = 4
        clip[-1] = 8
        self.write_pair(noise(0, 10), bytes(clip))
        self.refuses(BAD_FRAMES, "frame 2 has a Y sample", *WORK, MANY)

    def test_a_frame_that_lacks_its_last_byte_is_refused(self):
        self.write_pair(noise(0, 8), noise(9, 8)[:-1])
        self.refuses(BAD_FRAMES, "frame 2", *PAIR, "-n", "--feature=vif", MANY)


if __name__ == "__main__":
    main()
