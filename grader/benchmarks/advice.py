#!/usr/bin/env python3
"""Holds the profile's first advice against the course's own steps from a slow file to a faster one.

usage: advice.py [WORD...]    only the steps whose names hold one of the words
       advice.py --follow     takes lab 15 to full marks instead, by the first advice alone
"""

import functools
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build/advice"
LEAST_GAIN = 1 / 0.95  # Below this, the right advice is none.
UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}

# A solution, the next one of its lab, and the causes that this step removes.
LADDERS: list[tuple[str, str, list[str]]] = [
    ("matmul_cuda", "matmul_tiled", ["repeated global loads"]),
    ("matmul_tiled", "matmul_registers", ["repeated shared loads"]),
    ("matmul_kokkos", "matmul_teams", ["repeated global loads"]),
    ("pi_cuda", "pi_reduce", ["atomics"]),
    ("matvec_cuda", "matvec_warp", ["uncoalesced access", "small grid"]),
    ("transpose_cuda", "transpose_tiled", ["uncoalesced access"]),
    ("spmv_cuda", "spmv_warp", ["uncoalesced access", "divergence"]),
    ("half_cuda", "wmma_cuda", []),  # No advice names tensor cores.
]

# The causes that undoing a planted mistake removes. One that is not listed has none of the model's.
MISTAKES = {
    "add_stride/chunks": ["uncoalesced access"],
    "add_stride/stride_of_one_block": ["repeated work"],
    "matmul_tiled/naive": ["repeated global loads"],
    "matmul_tiled/x_is_the_row": ["uncoalesced access", "bank conflicts"],
    "matmul_tiled/tile_transposed_unpadded": ["bank conflicts"],
    "matmul_tiled/one_line_of_conflicts": ["bank conflicts"],
    "matmul_teams/naive": ["repeated global loads"],
    "matmul_registers/one_element_a_thread": ["repeated shared loads"],
    "matmul_registers/no_shared_memory": ["repeated global loads"],
    "pi_reduce/an_atomic_a_thread": ["atomics"],
    "pi_reduce/an_atomic_a_thread_in_a_small_grid": ["atomics", "small grid"],
    "pi_reduce/a_shared_atomic_a_thread": ["atomics"],
    "otsu_cuda/a_global_atomic_a_pixel": ["atomics"],
    "otsu_cuda/threads_run_down_the_columns": ["uncoalesced access"],
    "otsu_kokkos/a_global_atomic_a_pixel": ["atomics"],
    "matvec_warp/still_a_thread_per_row": ["uncoalesced access", "small grid"],
    "matvec_warp/a_run_of_columns_for_each_lane": ["uncoalesced access"],
    "matvec_warp/an_atomic_from_every_lane": ["atomics"],
    "matvec_kokkos/keeps_the_hosts_layout": ["uncoalesced access"],
    "primes_cuda/divides_past_the_root": ["integer division"],
    "transpose_tiled/no_padding": ["bank conflicts"],
    "transpose_tiled/the_tile_is_not_turned": ["uncoalesced access"],
    "heat_cuda/copies_at_every_step": ["repeated copies"],
    "blur_tiled/weights_in_global_memory": ["uniform loads"],
    "spmv_kokkos/one_lane": ["uncoalesced access", "divergence"],
    "nbody_cuda/a_double_in_the_loop": ["double precision"],
    "nbody_kokkos/one_iteration_for_each_body": ["small grid"],
}


def solution_of(exercise: str) -> Path:
    return next(ROOT.glob(f"solutions/*/{exercise}.c*"))


def seconds_in(text: str) -> float:
    number, unit = text.split()
    return float(number) * UNITS[unit]


def check(exercise: str, folder: Path, macros: list[str]) -> str:
    options = ["--device", "sim", "--seed", "1", "--profile", "--work", str(folder)]
    return subprocess.run(
        [str(ROOT / "gpulab"), "check", exercise, *options, *(f"-D{each}" for each in macros)],
        env={**os.environ, "GPULAB_HISTORY": str(WORK / "history")},
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    ).stdout


def first_advice(printed: str) -> tuple[str, float]:
    advice = re.search(r"^  1\. (.+?)   .*?Predicted: (\S+) times", printed, re.M | re.S)
    return (advice[1], float(advice[2])) if advice else ("none", 1.0)


def follow(exercise: str) -> None:
    macros: list[str] = []
    while True:
        printed = check(exercise, ROOT / "grader/benchmarks/nbody_steps", macros)
        points = re.findall(r"(\d+)/10", printed)[0]
        time = re.findall(r"The kernels take (.+?),", printed)[0]
        cause, promised = first_advice(printed)
        print(f"{exercise:<14}{' '.join(macros):<24}{points:>3}/10{time:>10}  {cause}: {promised}")
        if points == "10":
            return
        parts = re.findall(r"among\s+(\d+)\s+times", printed) or [""]
        fixes = {"double precision": "FLOATS", "slow math": "RSQRT", "small grid": f"PARTS={parts[0]}"}
        if cause not in fixes or fixes[cause] in macros:
            sys.exit("The first advice does not lead to full marks.")
        macros.append(fixes[cause])


@functools.cache
def profile(name: str, source: str) -> str:
    """What `check --profile` prints for this text of an exercise, whose name is before any slash."""
    exercise = name.split("/")[0]
    file = WORK / name.replace("/", "-") / solution_of(exercise).name
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists() or file.read_text() != source:
        file.write_text(source)
    printed = check(exercise, file.parent, [])
    (file.parent / "profile.txt").write_text(printed)
    return printed


def steps() -> list[tuple[str, str, str, list[str]]]:
    """Each step's name, its slow text, the exercise that it leads to, and its causes."""
    found = [(slow, solution_of(slow).read_text(), fast, causes) for slow, fast, causes in LADDERS]
    for file in sorted(ROOT.glob("solutions/*/mistakes.toml")):
        for mistake in tomllib.loads(file.read_text())["mistake"]:
            if mistake["expect"] != "inefficient":
                continue
            source = solution_of(mistake["exercise"]).read_text()
            for edit in mistake["edits"]:
                pattern = r"\s+".join(map(re.escape, edit["from"].split()))
                source = re.sub(pattern, edit["to"].replace("\\", r"\\"), source, count=1)
            name = f"{mistake['exercise']}/{mistake['name']}"
            found.append((name, source, mistake["exercise"], MISTAKES.get(name, [])))
    return found


def main() -> None:
    counted = right = close = 0
    print(f"{'step':<48}{'first advice':<23}{'promised':>9}{'gained':>8}")
    for name, source, fast, causes in steps():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        before = profile(name, source)
        if "has no profile" in before:
            print(f"{name:<48}has no profile")
            continue
        cause, promised = first_advice(before)
        part = "the whole call" if cause == "repeated copies" else "The kernels take"
        times = [
            seconds_in(re.findall(part + r" (\S+ [a-zµ]*s)", printed)[0])
            for printed in (before, profile(fast, solution_of(fast).read_text()))
        ]
        gained = times[0] / times[1]
        if gained < LEAST_GAIN:
            verdict = "the step gains under 5%" if cause not in causes else "a FALSE promise"
            counted += cause in causes
        else:
            is_right = cause in causes
            is_close = is_right and abs(promised / gained - 1) <= 1 / 3
            verdict = "" if is_close else "the gain is off" if is_right else "another step"
            counted, right, close = counted + 1, right + is_right, close + is_close
        print(f"{name:<48}{cause:<23}{promised:>9.2f}{gained:>8.2f}  {verdict}", flush=True)
    print(f"Of {counted} steps, the first advice names {right}, and {close} with a gain within a third.")


if __name__ == "__main__":
    if sys.argv[1:] == ["--follow"]:
        follow("nbody_cuda")
        follow("nbody_kokkos")
    else:
        main()
