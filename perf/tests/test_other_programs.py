"""The suites that stridefill-compare runs through other programs."""

import os
import shlex
import sys
import unittest
from pathlib import Path
from unittest import mock

from program_test import DRIVER, ProgramTest

BUILD = Path(DRIVER).parent
HAS_FORTRAN = (BUILD / "fortran/stridefill_fortran_benchmark").exists()
HAS_KOKKOS = (BUILD / "arithmetic/stridefill_arithmetic_benchmark").exists()
HAS_MPI = (BUILD / "mpi/stridefill_exchange_benchmark").exists()
# A container's user is often root, whom Open MPI refuses without these.
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


class OtherPrograms(ProgramTest):
    @unittest.skipUnless(HAS_KOKKOS, "this build has no Kokkos")
    def test_arithmetic_agrees_with_its_peers_and_is_timed_beside_them(self):
        self.assertIn("expert lambda", self.timed("-s", "arithmetic", "--quick"))
        self.assertRegex(self.call("show", "run.json"), r"walls/cube-8.*x +expert lambda")

    @unittest.skipUnless(HAS_FORTRAN, "this build has no Fortran")
    def test_fortran_is_timed_beside_its_array_statements(self):
        names = self.timed("-s", "fortran", "--quick")
        self.assertEqual(set(names), {"stridefill", "Fortran"})
        self.assertRegex(self.call("show", "run.json"), r"== Fortran on host\n.*\n.*x +Fortran\n")
        self.assertIn("-c has no effect",
                      self.call(*self.QUICK, "-s", "fortran", "--quick", "-c", "x"))

    @unittest.skipUnless(HAS_MPI, "this build has no MPI")
    def test_the_exchange_has_its_peers_its_targets_and_its_share_of_waiting(self):
        with mock.patch.dict(os.environ, AS_ROOT):
            names = self.timed("-s", "exchange", "-b", "host", "--ranks=2", "--quick")
        self.assertLessEqual({"MPI subarrays", "hand-packed"}, set(names))
        self.assertRegex(self.call("show", "run.json"), r"waiting\nexchange/.*-on-2-ranks.*\d%")
        judged = self.call("show", "run.json", "--targets")
        for row in (r"exchange/8.*case field-of-8", r"messages/8.*best peer \(needs 1",
                    r"reduce/8.*best peer", r"\nlists/.*-of-60.*best peer",
                    r"reduce_lists/.*best peer", r"parts/27.*best peer",
                    r"parts/connect-of.*case 27-blocks"):
            self.assertRegex(judged, row)

    @unittest.skipUnless(HAS_MPI, "this build has no MPI")
    def test_a_launcher_that_fails_or_is_missing_is_reported(self):
        exchange = (*self.QUICK, "-s", "exchange", "-b", "host", "--ranks=2", "--mpirun")
        failing = shlex.join([sys.executable, "-c", "exit('no free node')"])
        self.assertIn("status 1: no free node", self.call(*exchange, failing, status=1))
        self.assertIn("--mpirun", self.call(*exchange, "./absent", status=2))


if __name__ == "__main__":
    unittest.main()
