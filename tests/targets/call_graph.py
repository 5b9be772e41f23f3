"""Finds the deepest stack of each of the library's tasks and queries, from the reports of gcc's -fcallgraph-info=su.
The result is an upper bound: a chain of calls may mix targets, and take branches that no input takes together."""
import functools
import re
from pathlib import Path
from typing import NamedTuple

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
SOURCES = "".join(path.read_text() for path in KERNELS.rglob("*") if path.suffix in (".c", ".h", ".inl"))


def constant(name: str) -> int:
    (value,) = re.findall(rf"\b{name} = (\d+)\b", SOURCES)
    return int(value)


# The call graph does not say where a pointer leads. A member of a target's table leads to the functions of its name,
# and these are the other pointers that tasks and queries follow: a pattern for the text of the call, and some for the
# functions. {kernel}, {predicate}, {estimate} and {other_shape} are those of the kernel that is running. {pair} and
# {bounds} are any kernel that tests or bounds the shapes in question. {asker} is the file that last made one of the
# ASKING calls, and so has the functions that the call hands on. {file} is the caller's own.
ASKING = re.compile(r"source->for_each_tree\(|->traverse_regions\(")
POINTERS: dict[str, list[str]] = {
    r"lent->task\(": ["{task}"],
    r"run\(&block": ["run_{kernel}"],
    r"carom_shapes_scalar\.kernels": ["run_{kernel}"],
    r"carom_shapes_avx2\.kernels": ["run_{kernel} in targets-shapes_avx2"],
    r"kernel->filter\(": ["filter_loop_{kernel}"],
    r"kernel->estimate->loop\(": ["estimate_loop_{kernel}"],
    r"kernel->estimate->element\(": ["{estimate}"],
    r"LENDER\.run_predicate\(": ["run_predicate in targets-shapes_(scalar|avx2)"],
    r"^predicate\(": ["{predicate} in {file}"],
    r"^estimate\(in\)": ["estimate_(sphere|box|plane|triangle)_ray"],
    r"solve\(in\)": ["solve_(sphere|box|plane|triangle)_ray"],
    r"^has_exact_slabs\(": [r"\w+_has_exact_slabs"],
    r"^exact\(": ["carom_exact_{kernel}"],
    r"touches\(": ["round_touches_{other_shape}"],
    r"^make_slabs\(": [r"slabs_of_\w+"],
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
    r"plan\.empty_bucket\(": ["(empty_bucket|rank_bucket|stop_at_hit) in {asker}", "give_up_probe"],
    r"plan\.decide\(": ["(decide_(shapes|instances)|list_candidates|list_in_instances) in {asker}"],
    r"walk->take\(": ["shrink_skin", "advance_on_lot", "touch_lot", "take_lot", "try_neighbors"],
    r"^search_pairs\(": [r"search_\w+_to_\w+"],
    r"^resume\(": [r"next_(among|for)_\w+"],
    r"source->for_each_tree\(": ["show_tree", "show_trees"],
    r"^visit\(query": ["(search_tree|fly_through|walk_tree|list_in_tree) in {asker}"],
    r"source->expect_batch\(": ["is_always_ready", "expect_batch"],
    r"source->identify\(": ["identify_instances", "identify_objects"],
    r"source->find_shape\(": ["find_object"],
    r"source->get_geometry\(": ["get_placed_triangle", "get_stepped"],
    r"source\.gather_bounds\(": ["gather_bounds"],
    r"batch_form\(kernel\.forms\)\(": ["run_{pair}"],
    r"forms\.single\(": ["carom_single_{pair}"],
    r"\.validate\.single\(": [r"carom_single_\w+_validate"],
    r"raycast\.single\)?\(": [r"carom_single_\w+_raycast"],
    r"normal_kernels\[shape\]\(": [r"carom_single_(?!capsule)\w+_normal", "normal_of_capsule_entry"],
    r"^opaque\(in\)": ["carom_single_aabbs_(query_frustum|validate)"],
    r"predicates\[search->shape\]\(": [r"carom_single_path_touches_\w+"],
    r"filter->accept\(|query->visit\(": [],  # the host's own
}

# How often a function that calls itself, directly or not, can be on the stack.
RECURSION = {
    "carom_host_run": 0,  # a task starts no tasks
    "carom_run_filled_in": 1,
    "run_upward": 2,
    "search_part": constant("DEPTH_LIMIT"),
    "draft_subtree": constant("MAX_DEPTH"),
    "sort_run": 22,  # each level takes at least 3 of a key's 64 bits
    "sort_part": 65,  # each level takes at least 1 of a rank's 64 bits
    "search_below": constant("MAX_DEPTH") + 1,  # only in the tree of a fixed set, so not twice for an instance
    "order_points": 13,  # each level cuts at most 2^26 points into at least 4 parts
    "cut_points": constant("KD_REFINEMENTS") + 1,
    # An instance's mesh has no instances.
    "search_mesh_of": 1,
    "measure_instance": 1,
    "decide_instances": 1,
    "list_in_instances": 1,
}

# A kernel that tests two shapes, neither of which is a triangle.
WITHOUT_TRIANGLES = r"(run|carom_single)_(?!\w*triangles)\w+_overlap\w*"

# Calls that a function's callees never make for it, as patterns.
NEVER_BELOW = {
    "sweep_on_stack": "carom_keep_touching",  # only a sweep of plain boxes has its workspace on the stack
    "carom_count_copies": "copy_boxes",  # its passes only count
    # A world has no instances, and is no mesh.
    "show_trees": "search_mesh_of|measure_instance|(decide|enter|walk|list_in)_instances|carom_is_seam_in_bvh",
    "decide_instances": WITHOUT_TRIANGLES,
    "measure_instance": f"{WITHOUT_TRIANGLES}|sort_part",  # so few neighbours are always in order
    # Each walk hands its lists to its own functions.
    "sweep_alone": "touch_lot|take_lot|try_neighbors",
    "find_first_touch": "shrink_skin|advance_on_lot|take_lot|try_neighbors",
    "separate_alone": "shrink_skin|advance_on_lot|touch_lot",
    "carom_is_seam_in_bvh": f"take_lot|show_trees|{WITHOUT_TRIANGLES}",
    "carom_list_nearby": "walk_tree",  # a group goes through the trees as regions
    # A displaced pair gets no exact sign.
    "carom_measure_starts": r"(run|carom_single)_\w+_overlap\w*",
    "carom_advance": r"(run|carom_single)_\w+_overlap\w*",
    "find_together": "sort_part",  # it takes only few neighbours
    "find_in_frustum": r"(run|carom_single)_\w+_overlap\w*",  # it tests only bounds
    "predicate_sphere_ray": "(estimate|solve)_(box|plane|triangle)_ray",  # it hands on its own stages
    "cast_together": "meets_bounds",  # its rays have no size
    "carom_single_capsules_raycast": "carom_single_path_touches_(aabb|obb|triangle)",
    "carom_time_of_impact": "carom_single_capsules_raycast",  # it casts at a capsule of no radius as at a triangle
}

# A task is any function of the type task_function, but for the one that starts them all. A lone_function looks the same.
TASK_STARTER = "run_in_default_mode"
TASKS = sorted(set(re.findall(r"\bvoid (\w+)\(void \*\w+, uint32_t \w+\) \{", SOURCES)) - {TASK_STARTER, "separate_alone", "sweep_alone"})

# The functions of bvh.h that take a const carom_bvh, and the other separations and sweeps.
QUERIES = re.findall(r"(carom_bvh_\w+)\(const carom_bvh \*", (KERNELS.parent / "include/carom/bvh.h").read_text())
QUERIES += ["carom_geometry_separation", "carom_geometries_separation", "carom_world_separation", "carom_geometry_sweep"]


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
        self.predicates |= {row[1]: row[2] for row in rows if row[0] == "SINGLE_KERNEL"}
        self.estimates = {row[1]: row[2] for row in rows if row[0] == "ESTIMATE"}
        self.estimates |= {row[1]: f"estimate_{row[1]}" for row in rows if row[0] == "TIE_ESTIMATE"}
        self.layouts = {row[1]: set(re.findall(r"\w+", row[4])) for row in rows if not row[0].endswith("ESTIMATE")}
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
        """The pattern is for a function's name, and may go on with " in " and its file."""
        name, _, file = pattern.partition(" in ")
        return [each for each in self.frames if re.fullmatch(name, name_of(each)) and re.fullmatch(file or ".*", self.files[each])]

    def follow_pointer(self, caller: str, place: str, kernel: str, names: dict[str, str]) -> list[str]:
        text = text_at(place)
        call = next((call for call in POINTERS if re.search(call, text)), None)
        if not call:
            member = re.search(r"(?:functions(?:\(\)|_for\(.*?\))?|cpu)->(\w+)\(", text)
            assert member and self.named(member[1]), f"Say in POINTERS where this leads: {place}: {text}"
            return self.named(member[1])
        names = names | {
            "file": self.files[caller],
            "kernel": kernel,
            "predicate": self.predicates.get(kernel, ""),
            "estimate": self.estimates.get(kernel, ""),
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

    def deepest_chain(self, root: str, names: dict[str, str]) -> Chain:
        @functools.cache
        def callees_of(function: str, kernel: str, asker: str) -> list[str]:
            callees = list(self.calls.get(function, ()))
            for place in self.pointer_calls.get(function, ()):
                callees += self.follow_pointer(function, place, kernel, names | {"asker": asker})
            return callees

        @functools.cache
        def below(function: str, kernel: str, asker: str, callers: tuple[str, ...]) -> Chain:
            """callers has only those functions on the stack that RECURSION or NEVER_BELOW names."""
            name = name_of(function)
            if function not in self.frames or callers.count(function) == RECURSION.get(name):
                return Chain()
            if any(re.fullmatch(NEVER_BELOW.get(name_of(caller), ""), name) for caller in callers):
                return Chain()
            started = re.sub("^(run|carom_single)_", "", name)
            if started in self.predicates:
                kernel = started
            if any(ASKING.search(text_at(place)) for place in self.pointer_calls.get(function, ())):
                asker = self.files[function]
            if name in RECURSION or name in NEVER_BELOW:
                callers = tuple(sorted((*callers, function)))
            callees = callees_of(function, kernel, asker)
            deepest = max((below(callee, kernel, asker, callers) for callee in callees), default=Chain())
            return Chain(self.frames[function] + deepest.size, (function, *deepest.functions))

        return below(self.named(root)[0], "", "", ())

    def kernels_of_shapes(self, without: set[str]) -> dict[str, str]:
        def any_of(kernels: list[str]) -> str:
            return "(" + "|".join(kernel for kernel in kernels if not self.layouts[kernel] & without) + ")"

        return {"pair": any_of(self.pair_kernels), "bounds": any_of(self.bounds_kernels)}

    def deepest_chains(self, without: set[str]) -> dict[str, Chain]:
        """Each task's deepest stack, if it runs no kernel of the shapes that are left out."""
        names = self.kernels_of_shapes(without)
        return {task: self.deepest_chain(TASK_STARTER, names | {"task": task}) for task in TASKS}

    def deepest_queries(self) -> dict[str, Chain]:
        """Each query's deepest stack, without that of the host's callbacks."""
        return {query: self.deepest_chain(query, self.kernels_of_shapes(set())) for query in QUERIES}

    def describe(self, chain: Chain) -> str:
        frames = (f"\n{self.frames[each]:8} {name_of(each)} in {self.files[each]}" for each in chain.functions)
        return f"{chain.size} bytes" + "".join(frames)
