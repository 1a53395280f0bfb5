"""The check of the folders' include rules, on small checkouts of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / ".ci" / "check_includes.py"
HEADERS = ["core/plan/plan.hpp", "core/validate/overlap.hpp", "core/include/stridefill/view.hpp",
           "kernels/grid/job.hpp", "backends/include/stridefill/kokkos.hpp"]


def passes(file, include):
    with tempfile.TemporaryDirectory() as root:
        for name in HEADERS + [file]:
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).touch()
        Path(root, file).write_text(f"#include {include}\n")
        result = subprocess.run([sys.executable, CHECK, file], cwd=root, capture_output=True)
    assert not result.stderr, result.stderr
    return result.returncode == 0


class IncludeRules(unittest.TestCase):
    def test_a_folder_may_include_what_it_stands_on(self):
        self.assertTrue(passes("core/batch/a.cpp", "<vector>"))
        self.assertTrue(passes("kernels/host/a.cpp", '"core/plan/plan.hpp"'))
        self.assertTrue(passes("backends/host/a.cpp", '"kernels/grid/job.hpp"'))
        self.assertTrue(passes("interop/c/a.cpp", "<stridefill/kokkos.hpp>"))

    def test_anything_else_is_refused_however_it_is_spelled(self):
        self.assertFalse(passes("core/batch/a.cpp", "<Kokkos_Core.hpp>"))
        self.assertFalse(passes("core/batch/a.cpp", "<stridefill/kokkos.hpp>"))
        self.assertFalse(passes("core/batch/a.cpp", '"../../kernels/grid/job.hpp"'))
        self.assertFalse(passes("kernels/host/a.cpp", '"core/validate/overlap.hpp"'))
        self.assertFalse(passes("interop/c/a.cpp", '"core/plan/plan.hpp"'))
        self.assertFalse(passes("core/include/stridefill/a.hpp", '"core/plan/plan.hpp"'))


if __name__ == "__main__":
    unittest.main()
