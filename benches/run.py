#!/usr/bin/env python3
"""Measures the release build of tt: python3 benches/run.py [speed|memory|scaling|check|strength]...

`speed` needs OpenSpiel: pip install open_spiel. `memory` needs Linux.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 7


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float  # of tt and all its workers
    output: str


def build(package: str) -> Path:
    command = ["cargo", "build", "--release", "--quiet", "--message-format=json", "-p", package]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    artifact = [message for message in map(json.loads, messages.splitlines()) if "filenames" in message][-1]
    return Path(artifact["filenames"][0])


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(tt: Path, arguments: str) -> Run:
    cpu, started = children_cpu_seconds(), time.perf_counter()
    output = subprocess.run([tt, *arguments.split()], check=True, stdout=subprocess.PIPE, text=True).stdout
    return Run(time.perf_counter() - started, children_cpu_seconds() - cpu, output)


def speed(tt: Path) -> None:
    import pyspiel

    game = pyspiel.load_game("tic_tac_toe")
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in range(2)]
    rounds = []
    for seed in range(ROUNDS):
        ours = 10_000_000 / run(tt, f"tournament easy easy --games 10000000 --seed {seed}").cpu_seconds
        started = time.process_time()
        for number in range(400_000):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, number)
        theirs = 400_000 / (time.process_time() - started)
        rounds.append((ours, theirs, ours / theirs))
        print(f"tt {ours:12,.0f}   OpenSpiel {theirs:9,.0f} games per CPU-second   ratio {ours / theirs:.1f}")
    ours, theirs, ratio = map(statistics.median, zip(*rounds))
    print(f"medians: tt {ours:,.0f}, OpenSpiel {theirs:,.0f}, ratio {ratio:.1f}")


def peak_kib(process: int) -> int:
    try:
        lines = Path(f"/proc/{process}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


def children(process: int) -> list[int]:
    try:
        return [int(child) for task in Path(f"/proc/{process}/task").iterdir() for child in (task / "children").read_text().split()]
    except OSError:
        return []


def watch(tt: Path, arguments: str) -> tuple[int, int, int]:
    """The referee's peak memory, the largest worker's, and the most workers alive at once."""
    referee = worker = alive = 0
    with subprocess.Popen([tt, *arguments.split()], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            workers = children(process.pid)
            referee, alive = max(referee, peak_kib(process.pid)), max(alive, len(workers))
            # A worker that has only just been started still shows the referee's memory.
            worker = max([worker, *(peak for peak in map(peak_kib, workers) if peak < referee)])
            time.sleep(0.002)
    return referee, worker, alive


def memory(tt: Path) -> None:
    for games in (1_000_000, 10_000_000, 100_000_000):
        peaks = [watch(tt, f"tournament easy easy --games {games}") for _ in range(ROUNDS)]
        referee, worker, _ = (statistics.median(peak) / 1024 for peak in zip(*peaks))
        print(f"{games:>11,} games: referee {referee:.1f} MiB, largest worker {worker:.1f} MiB")


def scaling(tt: Path) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    library = build("tt-easy").with_suffix(".dylib" if sys.platform == "darwin" else ".so")
    for entries in (30, 100, 300):
        Path("plugins").mkdir()
        for entry in range(entries):
            shutil.copy(library, f"plugins/s{entry}{library.suffix}")
        arguments = "tournament --seed 1 " + " ".join(f"s{entry}" for entry in range(entries))
        games = entries * (entries - 1) // 2 * 100
        seconds = statistics.median(run(tt, arguments).seconds for _ in range(3))
        alive = watch(tt, arguments)[2]
        print(f"{entries} entries: {games:,} games in {seconds:.2f} s, {seconds / games * 1e6:.1f} us a game, at most {alive} workers")
        shutil.rmtree("plugins")


def check(tt: Path) -> None:
    for name, strategy in [("minimax", "minimax"), ("textbook", build("textbook"))]:
        runs = [run(tt, f"check {strategy} --format json") for _ in range(ROUNDS)]
        assert all(json.loads(each.output)["results"][0]["exact"] for each in runs)
        print(f"tt check {name}: {statistics.median(each.seconds for each in runs):.2f} s")


def strength(tt: Path) -> None:
    for stronger, weaker, board in [("minimax", "hard", "15x15k5"), ("hard", "easy", "15x15k5"), ("mcts", "easy", "7x7k4")]:
        flags = f"--board {board} --games 100 --openings 2 --move-time 100ms --seed 1 --format json"
        standings = json.loads(run(tt, f"tournament {stronger} {weaker} {flags}").output)["standings"]
        score = next(row["score"] for row in standings if row["name"] == stronger)
        print(f"{stronger} against {weaker} on {board}: {score:.1%}, {sum(row['forfeits'] for row in standings)} forfeits")


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (speed, memory, scaling, check, strength)}
    chosen = sys.argv[1:] or list(benchmarks)
    if not set(chosen) <= set(benchmarks):
        sys.exit(__doc__)
    tt = build("tt-cli")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            print(f"== {name}")
            benchmarks[name](tt)


if __name__ == "__main__":
    main()
