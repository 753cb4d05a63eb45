import unittest

from devtools.tally import Tally


def report(result, output, status=0):
    tally = Tally()
    tally.add_meson({"name": "p", "result": result, "returncode": status, "stdout": output})
    return tally.report().splitlines()


class Counting(unittest.TestCase):
    def test_each_tap_case_counts_once(self):
        output = "1..3\nok 1 - a\nnot ok 2 - b\n# 1 != 2\nokay then\nok 3 - c\n# not ok - group\n"
        self.assertEqual(report("FAIL", output, 1), ["FAIL p: b", "2 passed, 1 failed"])

    def test_a_crash_after_passing_cases_fails(self):
        lines = report("ERROR", "1..2\nok 1 - a\n", -6)
        self.assertEqual(lines, ["FAIL p: ERROR, exit status -6", "1 passed, 1 failed"])

    def test_a_program_without_cases_fails(self):
        self.assertEqual(report("OK", ""), ["FAIL p: reported no case", "0 passed, 1 failed"])

    def test_a_skipped_case_gives_its_reason(self):
        lines = report("OK", "ok 1 - a\nok 2 - b # SKIP no AVX-512\n")
        self.assertEqual(lines, ["SKIP p: b: no AVX-512", "1 passed, 0 failed, 1 skipped"])

    def test_a_cmocka_skip_takes_its_reason_from_the_comment_before(self):
        self.assertEqual(report("OK", "# no GPU\nok 1 # SKIP b\n")[0], "SKIP p: b: no GPU")

    def test_a_skipped_program_gives_its_reason(self):
        lines = report("SKIP", "1..0 # SKIP no GPU\n")
        self.assertEqual(lines, ["SKIP p: no GPU", "0 passed, 0 failed, 1 skipped"])

    def test_unittest_outcomes_are_told_apart(self):
        tests = [lambda: None, self.fail, lambda: self.skipTest("no clip"), lambda: 1 / 0]
        suite = unittest.TestSuite(map(unittest.FunctionTestCase, tests))
        tally = Tally()
        tally.add_unittest(suite.run(unittest.TestResult()))
        self.assertEqual(tally.report().splitlines()[-1], "1 passed, 2 failed, 1 skipped")
        self.assertIn("no clip", tally.skipped[0])
