"""What the driver makes of saved runs. run_format_1.json has made-up times, and stands for the
files that users keep: it must stay readable as it is."""

import base64
import json
import os
import re
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, os.environ["STRIDEFILL_COMPARE"])

from stridefill_compare import UserError, brief, difference, merging  # noqa: E402
from stridefill_compare import report, saved_run, tuning  # noqa: E402
from stridefill_compare.summary import summarise  # noqa: E402
from stridefill_compare.table import as_markdown, as_text  # noqa: E402

SAMPLE = Path(__file__).with_name("run_format_1.json")


def sample(**microseconds):
    """The sample's document, with other times for the named CUDA cases."""
    document = json.loads(SAMPLE.read_text())
    for entry in document["benchmarks"]:
        backend, _, _, case, name = entry["name"].split("/")[:5]
        if backend == "cuda" and name == "stridefill":
            entry["real_time"] = microseconds.get(case, entry["real_time"])
    return document


def sections(document):
    found = summarise(saved_run.parse(document), targets=True)
    return {section.title: section for section in found}


def entry(name, microseconds, **counters):
    return {"name": name, "run_type": "iteration", "real_time": microseconds, "time_unit": "us",
            "bytes": 1000, "spread": 0, "label": "an array", **counters}


def run_of(*entries):
    return {**sample(), "benchmarks": list(entries)}


class Summary(unittest.TestCase):
    def test_a_row_has_speed_share_of_the_best_limit_and_the_best_peer(self):
        self.assertEqual(sections(sample())["Cases on cuda"].rows[0][:7],
                         ["fill/f64", "cuda", "400 us", "2500", "80%", "1.50x", "Kokkos lambda"])

    def test_a_target_is_met_within_the_noise_and_no_further(self):
        for time, verdict in ((320, "met"), (339, "met"), (341, "MISSED")):
            target = sections(sample(f64=time))["Cases on cuda"].rows[0][7]
            self.assertRegex(target, rf"^{verdict} [\d.]+x limit \(needs 0.97\)$")

    def test_a_target_can_name_another_backend(self):
        self.assertEqual(sections(sample())["Cases on opencl"].rows[0][7],
                         "MISSED 0.80x cuda (needs 0.91)")

    def test_a_target_whose_reference_was_not_timed_has_no_verdict(self):
        self.assertEqual(sections(sample())["Cases on cuda"].rows[1][7], "")

    def test_time_inside_mpi_is_not_shown_as_time_spent_waiting(self):
        run = saved_run.parse(run_of(entry("cuda/exchange/exchange/a/stridefill", 5, mpi_share=0.5),
                                     entry("cuda/exchange/exchange/b/stridefill", 5,
                                           waiting_share=0.25)))
        for found in (summarise(run), brief.summarise(run, {}, with_arrays=False)):
            table = next(section for section in found if "waiting" in section.header)
            columns = [table.header.index("inside MPI"), table.header.index("waiting")]
            self.assertEqual([[row[i] for i in columns] for row in table.rows],
                             [["50%", ""], ["", "25%"]])

    def test_means_and_losses(self):
        found = sections(sample())
        self.assertEqual(found["Geometric means"].rows[0],
                         ["cuda", "main", "2", "80%", "0.87x", "0 of 1"])
        self.assertEqual([row[0] for row in found["Losses"].rows], ["masked_fill/u8"])
        self.assertEqual(sections(sample(u8=510))["Losses"].rows, [])

    def test_the_headline_has_the_mean_and_the_worst_case_against_the_best_peer(self):
        self.assertEqual(sections(sample())["Against the best peer"].rows[0],
                         ["cuda", "main", "2", "1", "0.87x", "0.50x", "masked_fill/u8",
                          "Kokkos lambda"])

    def test_a_limit_that_is_far_passed_is_not_shown(self):
        for time, share in ((300, "107%"), (200, "")):
            self.assertEqual(sections(sample(f64=time))["Cases on cuda"].rows[0][4], share)

    def test_a_masked_case_says_that_opencv_rewrites(self):
        for operation, count in (("masked_fill", 1), ("fill", 0)):
            found = sections(run_of(entry(f"cuda/main/{operation}/a/stridefill", 9),
                                    entry(f"cuda/main/{operation}/a/OpenCV", 1)))
            for title in ("Cases on cuda", "Losses"):
                self.assertEqual("".join(found[title].lines).count("OpenCV may rewrite"), count)

    def test_growth_and_random_layouts_are_judged(self):
        found = sections(sample())
        self.assertEqual(found["Growth: ten times the elements"].rows[0][4:],
                         ["12.0x", "MISSED (at most 11)"])
        self.assertEqual(
            found["Sweeps on cuda"].rows,
            [["random", "best peer", "2", "4.00x", "2.00x", "0", "worst met (needs 0.95)"],
             ["random", "Kokkos lambda", "2", "4.00x", "2.00x", "0", "mean met (needs 2.0)"]])
        self.assertEqual([row[0] for row in found["Worst random layouts on cuda"].rows],
                         ["fill/layout-1", "fill/layout-0"])

    def test_targets_are_shown_only_on_request(self):
        self.assertNotRegex(as_text(summarise(saved_run.parse(sample()))), "target|MISSED|needs")

    def test_a_target_can_name_another_case(self):
        found = sections(run_of(entry("cuda/ghosts/boundary/a/stridefill", 10),
                                entry("cuda/ghosts/boundary/b/stridefill", 20,
                                      **{"target:case a": 1})))
        self.assertEqual(found["Cases on cuda"].rows[1][7], "MISSED 0.50x case a (needs 1.00)")

    def test_the_median_share_of_random_copies_leaves_out_steps(self):
        entries = []
        for i, (time, counters) in enumerate(((10, {}), (20, {}), (40, {}), (99, {"has_step": 1}))):
            entries += [entry(f"cuda/random_copies/copy/pair-{i}/stridefill", time, **counters),
                        entry(f"cuda/random_copies/copy/pair-{i}/limit: copy", 10)]
        self.assertEqual(sections(run_of(*entries))["Sweeps on cuda"].lines,
                         ["random_copies: the 3 pairs without a step reach a median of 50% of the "
                          "limit, and at least 25%; MISSED (needs 80%)"])

    def test_a_peer_with_wrong_bytes_is_reported_and_not_compared(self):
        found = sections(sample())
        self.assertEqual(found["Failed"].lines, ["OpenCV on opencl, fill/f64: wrong bytes"])
        self.assertEqual(found["Cases on opencl"].rows[0][6], "")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class UserText(unittest.TestCase):
    TEXT = '"><script>x<!-- | *[a](b)* $\\frac$ {{7*7}} \x1b[2J\n# y'

    def setUp(self):
        quoted = json.dumps(self.TEXT)[1:-1]
        text = SAMPLE.read_text().replace("Kokkos lambda", quoted).replace("A GPU", quoted)
        self.saved = saved_run.parse(json.loads(text.replace("/u8/", f"/{quoted}/")))

    def test_stays_text_in_a_page_that_needs_no_other_file(self):
        page = Page(report.as_html(self.saved))
        self.assertNotIn("script", page.tags)
        self.assertIn(self.TEXT, page.text)
        self.assertEqual(len(page.links), 3)
        for link in page.links:
            kind, data = link.split(",")
            self.assertEqual(kind, "data:image/svg+xml;base64")
            self.assertEqual(ElementTree.fromstring(base64.b64decode(data)).findall(".//{*}script"),
                             [])

    def test_stays_in_its_cell_in_markdown(self):
        text = as_markdown([section for section in summarise(self.saved, targets=True)
                            if section.title == "Cases on cuda"])
        bare = re.sub(r"\\.", "", text)
        self.assertEqual({line.count("|") for line in bare.splitlines()[2:]}, {9})
        self.assertNotRegex(bare, r"[<*\[$]")

    def test_cannot_steer_a_terminal(self):
        self.assertNotRegex(as_text(summarise(self.saved)), r"\x1b|\n# y")


class SeveralRuns(unittest.TestCase):
    def merged(self, *documents):
        return merging.merge([saved_run.parse(document) for document in documents])

    def test_a_later_run_replaces_a_case_and_adds_others(self):
        run = self.merged(run_of(entry("cuda/main/fill/a/stridefill", 1),
                                 entry("cuda/main/fill/b/stridefill", 2)),
                          run_of(entry("cuda/main/fill/b/stridefill", 3),
                                 entry("cuda/main/fill/c/stridefill", 4)))
        self.assertEqual([round(row.own.seconds * 1e6) for row in run.rows.values()], [1, 3, 4])

    def test_the_layouts_of_two_seeds_all_count(self):
        other = json.loads(SAMPLE.read_text().replace("u8[20000000]", "u8[20000001]"))
        self.assertEqual(len(self.merged(sample(), other).select("cuda", "random")), 4)

    def test_another_device_is_kept_apart(self):
        other = sample(f64=800)
        other["context"]["device:cuda"] = "Another"
        other["context"]["pytorch"] = "2"
        run = self.merged(sample(), other)
        self.assertEqual((run.software["cuda"], run.software["cuda-2"]), ([], ["PyTorch 2"]))
        self.assertEqual(run.backends, ["cuda", "opencl", "cuda-2"])
        self.assertEqual(run.context["device:cuda-2"], "Another")
        self.assertAlmostEqual(run.select("cuda", "main")[0].own.seconds, 400e-6)

    def test_the_brief_form_has_one_figure_in_each_cell(self):
        text = as_markdown(brief.summarise(self.merged(sample()), {"cuda": "a b.png"}, False))
        for line in ("![The cases on cuda](a%20b.png)",
                     "| case | time | of the limit | best peer | ratio |",
                     "| fill/f64 | 400 us | 80% | Kokkos lambda | 1.50x |",
                     "| random | best peer | 2 | 4.00x | 2.00x | 0 |"):
            self.assertIn(line, text.splitlines())


class Difference(unittest.TestCase):
    def moved(self, after):
        found = difference.compare(saved_run.parse(sample()), saved_run.parse(after))
        return {row[0]: row[-1] for row in found[0].rows if row[-1]}, found

    def test_marks_only_what_moved_beyond_the_noise(self):
        self.assertEqual(self.moved(sample(f64=408))[0], {})
        self.assertEqual(self.moved(sample(f64=420, u8=500))[0],
                         {"fill/f64": "SLOWER", "masked_fill/u8": "faster"})

    def test_a_case_with_scattered_samples_must_move_further(self):
        self.assertEqual(self.moved(sample(u8=1150))[0], {})

    def test_says_what_it_could_not_compare_and_what_else_changed(self):
        after = sample(f64=4000)
        after["benchmarks"][0]["label"] = "f64[9]"
        after["benchmarks"] = [item for item in after["benchmarks"] if "/u8/" not in item["name"]]
        after["context"]["device:cuda"] = "Another"
        moved, found = self.moved(after)
        self.assertEqual(moved, {})
        self.assertEqual(found[1].lines, ["fill/f64 on cuda: f64[125000000] before, f64[9] after",
                                          "masked_fill/u8 on cuda: only before"])
        self.assertEqual(found[2].lines, ["device:cuda: A GPU -> Another"])

    def test_runs_with_nothing_in_common_are_refused(self):
        with self.assertRaisesRegex(UserError, "no case in common"):
            self.moved({**sample(), "benchmarks": []})


class Tuning(unittest.TestCase):
    def test_the_winner_combines_the_best_values(self):
        factors = {"a=1": 1.2, "a=2": 0.5, "a=3": 1.0, "b=1": 0.8, "b=2": 1.1}

        def measure(candidates):
            run = saved_run.parse(sample())
            row = next(iter(run.rows.values()))
            for changes in candidates:
                seconds = row.own.seconds
                for change in changes.split(","):
                    seconds *= factors[change]
                row.candidates.append(
                    saved_run.Timing(f"policy: {changes}", seconds, 0, f"Policy({changes})"))
            run.failures.clear()
            return run

        found = tuning.tune("cuda", {"a": ["1", "2", "3"], "b": ["1", "2"]}, measure)
        self.assertEqual(found[-1].lines,
                         ["default: Policy()", "winner:  Policy(a=2,b=1)",
                          "2.50x the default's speed: use it with queue.with_policy"])


class Reading(unittest.TestCase):
    def load(self, data):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "run.json"
            path.write_bytes(data)
            return saved_run.load(path)

    def test_a_file_saved_again_on_windows_reads_the_same(self):
        for encoding in ("utf-8-sig", "utf-16"):
            data = SAMPLE.read_text().replace("\n", "\r\n").encode(encoding)
            self.assertEqual(self.load(data), saved_run.load(SAMPLE))

    def test_repetitions_give_their_median(self):
        name = "cuda/main/fill/a/stridefill"
        document = run_of(*(entry(name, time, repetitions=3) for time in (9, 1, 4)),
                          {**entry(name, 0), "run_type": "aggregate", "aggregate_name": "stddev"})
        (row,) = saved_run.parse(document).rows.values()
        self.assertAlmostEqual(row.own.seconds, 4e-6)

    def test_a_bad_file_is_refused_with_the_cause(self):
        good = SAMPLE.read_bytes()
        for data, cause in (
                (b"", "line 1"), (good[:500], "line"), (b"[" * 100000, "JSON array"),
                (b"[]", "no context.stridefill_format"),
                (good.replace(b'format": "1"', b'format": "2"'), "has format '2'"),
                (good.replace(b'"real_time": 400', b'"real_time": 0'), "benchmark 1.*real_time"),
                (good.replace(b'"real_time": 400', b'"real_time": NaN'), "benchmark 1.*nan"),
                (good.replace(b'"real_time": 400', b'"real_time": "400"'), "benchmark 1.*'400'"),
                (good.replace(b'"iteration"', b'"aggregate"'), "benchmark 1.*'aggregate'"),
                (good.replace(b'"us"', b'"weeks"'), "benchmark 1: 'weeks'"),
                (good.replace(b"Kokkos lambda", b"stridefill"), "twice")):
            with self.subTest(cause), self.assertRaisesRegex(UserError, f"run.json.*{cause}"):
                self.load(data)


if __name__ == "__main__":
    unittest.main()
