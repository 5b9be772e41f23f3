"""Finds the deepest stack of each of the library's tasks, from the reports of gcc's -fcallgraph-info=su. The result is
an upper bound: a chain of calls may mix targets, and take branches that no input takes together."""
import functools
import re
from pathlib import Path
from typing import NamedTuple

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
SOURCES = "".join(path.read_text() for path in KERNELS.rglob("*.[ch]"))


def constant(name: str) -> int:
    (value,) = re.findall(rf"\b{name} = (\d+)\b", SOURCES)
    return int(value)


# The call graph does not say where a pointer leads. A member of a target's table leads to the functions of its name,
# and these are the other pointers that tasks follow: a pattern for the text of the call, and some for the functions.
# {kernel}, {predicate} and {other_shape} are those of the kernel that is running. {pair} and {bounds} are
# any kernel that tests or bounds the shapes in question.
POINTERS: dict[str, list[str]] = {
    r"lent->task\(": ["{task}"],
    r"run\(&block": ["run_{kernel}"],
    r"carom_shapes_scalar\.kernels": ["run_{kernel}"],
    r"kernel->filter\(": ["filter_loop_{kernel}"],
    r"kernel->estimate->loop\(": ["estimate_loop_{kernel}"],
    r"kernel->estimate->element\(": [],  # tasks run single kernels only for bounds, which have no estimate
    r"(kernel->)?predicate\(": ["{predicate}"],
    r"(kernel->)?exact\(": ["carom_exact_{kernel}"],
    r"touches\(": ["round_touches_{other_shape}"],
    r"kind->make_slabs\(": [r"slabs_of_\w+"],
    r"kind->(heights_along|footprint_contains)\(": [r"\w*heights\w*", r"\w*footprint\w*"],
    r"narrow(->|[.])test\(": ["test_pairing", "test_objects"],
    r"shapes->kernel\(": ["run_{pair}"],
    r"(bounds_kernel|\.bounds\))\(": ["run_{bounds}"],
    r"\.bounds\.single\(": ["carom_single_{bounds}"],
    r"functions\(\)->find\(": ["find_keys"],
    r"functions\(\)->find_one\(": ["find_key"],
    r"sphere_query\(": ["run_spheres_query"],
    r"count_boxes\)\(": ["copy_boxes", "count_boxes"],
    r"method->search\(": ["carom_search_top_column", "search_item", "probe_tree", "test_all_pairs"],
    r"input->make_leaf\(": ["make_leaf"],
    r"traversal->visit\(": ["take_hits"],
}

# How often a function that calls itself, directly or not, can be on the stack.
RECURSION = {
    "carom_host_run": 0,  # a task starts no tasks
    "carom_run_filled_in": 1,
    "run_upward": 2,
    "search_part": constant("DEPTH_LIMIT"),
    "traverse_level": constant("MAX_HEIGHT") + 1,
    "draft_subtree": constant("MAX_DEPTH"),
    "sort_run": 22,  # each level takes at least 3 of a key's 64 bits
}

# Calls that a function's callees never make for it.
NEVER_BELOW = {
    "sweep_on_stack": "carom_keep_touching",  # only a sweep of plain boxes has its workspace on the stack
    "carom_count_copies": "copy_boxes",  # its passes only count
}

# A task is any function of the type task_function, but for the one that starts them all.
TASK_STARTER = "run_in_default_mode"
TASKS = sorted(set(re.findall(r"\bvoid (\w+)\(void \*\w+, uint32_t \w+\) \{", SOURCES)) - {TASK_STARTER})


class Chain(NamedTuple):
    size: int = 0
    functions: tuple[str, ...] = ()


@functools.cache
def name_of(function: str) -> str:
    """A static function's title begins with its file, and gcc's clones of a function end in a suffix."""
    return function.split(":")[-1].split(".")[0]


@functools.cache
def text_at(place: str) -> str:
    path, line, column = place.rsplit(":", 2)
    return Path(path).read_text().splitlines()[int(line) - 1][int(column) - 1 :]


class CallGraph:
    def __init__(self, folder: Path) -> None:
        self.frames: dict[str, int] = {}
        self.files: dict[str, str] = {}
        self.calls: dict[str, set[str]] = {}
        self.pointer_calls: dict[str, set[str]] = {}  # their places in the source
        self.followed: set[tuple[str, str]] = set()  # the patterns of POINTERS that have led to a function
        for report in folder.glob("*.ci"):
            self.read_report(report)

        kernel_list = (KERNELS / "shapes/kernel_list.h").read_text()
        rows = re.findall(r"^(\w+)\((\w+), *(\w+)(?:, *(\w+))?(.*)", kernel_list, re.M)
        self.predicates = {row[1]: row[3] for row in rows if row[0] in ("KERNEL", "PAIR_TEST", "PROBE_TEST")}
        self.layouts = {row[1]: set(re.findall(r"\w+", row[4])) for row in rows if row[0] != "ESTIMATE"}
        self.pair_kernels = [row[1] for row in rows if row[0] == "PAIR_TEST"]
        self.bounds_kernels = [row[1] for row in rows if re.fullmatch(r"[a-z]+_bounds", row[1])]

    def read_report(self, report: Path) -> None:
        text = report.read_text()
        for function, size, kind in re.findall(r'title: "([^"]*)" label: "[^"]*\\n(\d+) bytes \((.*?)\)', text):
            assert kind != "dynamic", f"{function} has a frame of no fixed size"
            self.frames[function], self.files[function] = int(size), report.stem
        edges = re.findall(r'sourcename: "([^"]*)" targetname: "([^"]*)"(?: label: "([^"]*)")?', text)
        for caller, callee, place in edges:
            if callee == "__indirect_call":
                self.pointer_calls.setdefault(caller, set()).add(place)
            else:
                self.calls.setdefault(caller, set()).add(callee)

    @functools.cache
    def named(self, pattern: str) -> list[str]:
        return [function for function in self.frames if re.fullmatch(pattern, name_of(function))]

    def follow_pointer(self, caller: str, place: str, kernel: str, names: dict[str, str]) -> list[str]:
        text = text_at(place)
        call = next((call for call in POINTERS if re.search(call, text)), None)
        if not call:
            member = re.search(r"functions(?:\(\))?->(\w+)\(", text)
            assert member and self.named(member[1]), f"Say in POINTERS where this leads: {place}: {text}"
            return self.named(member[1])
        names = names | {
            "kernel": kernel,
            "predicate": self.predicates.get(kernel, ""),
            "other_shape": kernel.removesuffix("_overlap").split("_")[-1].removesuffix("s"),
        }
        callees = []
        for pattern in POINTERS[call]:
            if found := self.named(pattern.format(**names)):
                self.followed.add((call, pattern))
                callees += found
        # Within a kernel, a pointer to a static function stays in its target.
        in_same_file = [callee for callee in callees if self.files[callee] == self.files[caller]]
        return in_same_file if kernel and in_same_file else callees

    def deepest_chain(self, names: dict[str, str]) -> Chain:
        @functools.cache
        def callees_of(function: str, kernel: str) -> list[str]:
            callees = list(self.calls.get(function, ()))
            for place in self.pointer_calls.get(function, ()):
                callees += self.follow_pointer(function, place, kernel, names)
            return callees

        @functools.cache
        def below(function: str, kernel: str, callers: tuple[str, ...]) -> Chain:
            """callers has only those functions on the stack that RECURSION or NEVER_BELOW names."""
            name = name_of(function)
            if function not in self.frames or callers.count(function) == RECURSION.get(name):
                return Chain()
            if any(NEVER_BELOW.get(name_of(caller)) == name for caller in callers):
                return Chain()
            started = re.sub("^(run|carom_single)_", "", name)
            if started in self.predicates:
                kernel = started
            if name in RECURSION or name in NEVER_BELOW:
                callers = tuple(sorted((*callers, function)))
            deepest = max((below(callee, kernel, callers) for callee in callees_of(function, kernel)), default=Chain())
            return Chain(self.frames[function] + deepest.size, (function, *deepest.functions))

        return below(self.named(TASK_STARTER)[0], "", ())

    def deepest_chains(self, without: set[str]) -> dict[str, Chain]:
        """Each task's deepest stack, if it runs no kernel of the shapes that are left out."""

        def any_of(kernels: list[str]) -> str:
            return "(" + "|".join(kernel for kernel in kernels if not self.layouts[kernel] & without) + ")"

        names = {"pair": any_of(self.pair_kernels), "bounds": any_of(self.bounds_kernels)}
        return {task: self.deepest_chain(names | {"task": task}) for task in TASKS}

    def describe(self, chain: Chain) -> str:
        frames = (f"\n{self.frames[each]:8} {name_of(each)} in {self.files[each]}" for each in chain.functions)
        return f"{chain.size} bytes" + "".join(frames)
