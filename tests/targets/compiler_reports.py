#!/usr/bin/env python3
"""compiler_reports.py BUILD_FOLDER: checks what gcc reports of the library's code for every x86-64 target, so that a
machine need not be able to run a target to find these two faults in it.

- A task or a query can use more stack than the contract allows, along some chain of calls.
- A comparison of the avx512 target is merged with the widening of its mask: see bits_of in kernels/simd/avx512.h.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from call_graph import KERNELS, POINTERS, CallGraph, Chain

# What no frame includes: the red zone below the last one, and the C library's memcpy and memset.
SLACK = 256

# Besides the build's own, the settings under which gcc has spilled a merged mask wrongly.
MASK_SETTINGS = {
    "tsan": ["-Og", "-fsanitize=thread", "-DCAROM_LAZY_INLINE", "-DCAROM_ASSERTIONS"],
    "small": ["-Os", "-DCAROM_LAZY_INLINE"],
}

# Instructions in gcc's RTL: one that compares and widens, and one that puts a mask in an argument's register.
MERGED = re.compile(r"\{\*avx512\w*(cmp|test)\w*(zero_extend|zext)\w*\}")
SETS_ARGUMENT = re.compile(r"\(insn [\d ]+\(set \(reg:SI \d+ (di|si|dx|cx|r8|r9)\)\s+\((reg|zero_extend:SI \(unspec)")

BARE_MASK = """#include <immintrin.h>
unsigned widened(__m512i a, __m512i b) { return _mm512_cmplt_epi32_mask(a, b); }
"""


def library_commands(build: Path) -> dict[Path, list[str]]:
    """The compiler and its flags for each source of the library."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if "/carom.dir/" in entry["command"]:
            words = shlex.split(entry["command"])
            commands[Path(entry["file"]).resolve()] = words[: words.index("-o")]
    return commands


def compile_library(commands: dict[Path, list[str]], folder: Path) -> None:
    """Leaves gcc's reports in the folder: the calls of each source in a .ci file, and avx512's instructions in .rtl."""
    jobs = []
    for source, command in commands.items():
        name = "-".join(source.relative_to(KERNELS).with_suffix("").parts)
        variants = {name: ["-fcallgraph-info=su"]}
        if name.endswith("avx512"):
            variants |= {f"{name}-{setting}": flags for setting, flags in MASK_SETTINGS.items()}
            variants = {output: [*flags, f"-fdump-rtl-combine={output}.rtl"] for output, flags in variants.items()}
        jobs += [[*command, *flags, "-S", "-o", f"{output}.s", str(source)] for output, flags in variants.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda job: subprocess.run(job, cwd=folder, check=True), jobs))


def merged_masks(report: str) -> list[str]:
    """The instructions that both compare and widen the mask. One is left out if its result is only cut to 16 bits
    again or passed to a function: gcc widens each vmask that it passes, but the callee widens it anew in bits_of."""
    found = []
    for function in report.split(";; Function "):
        if not MERGED.search(function):
            continue
        instructions = re.findall(r"^\((?:call_|jump_)?insn.*(?:\n .*)*", function, re.M)
        for merged in filter(MERGED.search, instructions):
            number = re.findall(r"\(set \(reg\S* (\d+)", merged)[0]
            all_bits = rf"(?<!subreg:HI )(?<!REG_DEAD )\(reg\S* {number}\b"
            uses = [each for each in instructions if each != merged and re.search(all_bits, each)]
            if not SETS_ARGUMENT.match(merged) and not all(map(SETS_ARGUMENT.match, uses)):
                found.append(merged)
    return found


class CompilerReports(unittest.TestCase):
    folder: Path
    compiler: str
    graph: CallGraph
    light: dict[str, Chain]  # each task's deepest chain on boxes, spheres and segments
    heavy: dict[str, Chain]  # and on any shapes
    queries: dict[str, Chain]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        commands = library_commands(Path(sys.argv[1]))
        cls.compiler = next(iter(commands.values()))[0]
        compile_library(commands, cls.folder)
        cls.graph = CallGraph(cls.folder)
        cls.light = cls.graph.deepest_chains(without={"CAPSULE", "OBB", "TRIANGLE"})
        cls.heavy = cls.graph.deepest_chains(without=set())
        cls.queries = cls.graph.deepest_queries()

    def check_stacks(self, chains: dict[str, Chain], known: str, limit: int) -> None:
        self.assertIn(known, chains)
        print(f"\nThe deepest stack, without the slack: {self.graph.describe(max(chains.values()))}", flush=True)
        for name, chain in chains.items():
            with self.subTest(name):
                self.assertGreater(len(chain.functions), 1, "it is not in the call graph")
                self.assertLessEqual(chain.size + SLACK, limit, self.graph.describe(chain))

    def test_a_task_on_boxes_spheres_and_segments_needs_at_most_16_kib_of_stack(self) -> None:
        self.check_stacks(self.light, "search_columns", 16 << 10)

    def test_a_task_on_any_shapes_needs_at_most_64_kib_of_stack(self) -> None:
        self.check_stacks(self.heavy, "search_columns", 64 << 10)

    def test_a_query_of_a_bvh_needs_at_most_64_kib_of_stack(self) -> None:
        self.check_stacks(self.queries, "carom_bvh_raycast_batch", 64 << 10)

    def test_each_listed_pointer_leads_to_a_function(self) -> None:
        listed = {(call, callee) for call, callees in POINTERS.items() for callee in callees}
        self.assertEqual(listed - self.graph.followed, set())

    def test_no_comparison_is_merged_with_the_widening_of_its_mask(self) -> None:
        reports = list(self.folder.glob("*.rtl"))
        self.assertTrue(reports)
        for report in reports:
            with self.subTest(report.name):
                self.assertEqual(merged_masks(report.read_text()), [])

    def test_a_mask_that_is_widened_without_bits_of_is_found(self) -> None:
        flags = ["-O2", "-mavx512f", "-mavx512bw", "-fdump-rtl-combine=stdout", "-S", "-o", "bare.s", "-xc", "-"]
        report = subprocess.check_output([self.compiler, *flags], input=BARE_MASK, text=True, cwd=self.folder)
        self.assertTrue(merged_masks(report))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
