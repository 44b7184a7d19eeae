"""Times commands, and reports figures against their targets."""

import contextlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Timing:
    wall: float
    cpu: float
    peak_mib: float  # summed over the stages of a pipeline


def run_once(command: str, allowed: tuple[int, ...]) -> Timing:
    with tempfile.NamedTemporaryFile("r") as peaks:
        meter = f"/usr/bin/time -q -a -o {peaks.name} -f %M "
        script = " | ".join(meter + stage for stage in command.split(" | "))
        before = os.times()
        start = time.perf_counter()
        result = subprocess.run(["bash", "-o", "pipefail", "-c", script], stdout=subprocess.DEVNULL)
        wall = time.perf_counter() - start
        after = os.times()
        if result.returncode not in allowed:
            raise SystemExit(f"{command}: exit status {result.returncode}")
        cpu = sum(after[2:4]) - sum(before[2:4])
        return Timing(wall, cpu, sum(int(line) for line in peaks) / 1024)


def note_peaks(process: int, peaks: dict[int, int]) -> None:
    """Keeps the highest resident size, in KiB, of the process and of each of its descendants."""
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{process}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peaks[process] = int(line.split()[1])
        for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
            note_peaks(int(child), peaks)


def run_with_stages(words: list[str]) -> Timing:
    """For a command that starts its own stages, whose peaks are read while they run."""
    peaks: dict[int, int] = {}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    with subprocess.Popen(words) as process:
        while process.poll() is None:
            note_peaks(process.pid, peaks)
            time.sleep(0.005)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode != 0:
        raise SystemExit(f"{words[0]}: exit status {process.returncode}")
    return Timing(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, sum(peaks.values()) / 1024)


def note_threads(process: int, seconds: dict[Path, float]) -> None:
    """Keeps the CPU time of each thread of the process and of its descendants."""
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{process}/task").iterdir():
            seconds[thread] = int((thread / "schedstat").read_text().split()[0]) / 1e9
            for child in (thread / "children").read_text().split():
                note_threads(int(child), seconds)


def thread_seconds(command: str) -> list[float]:
    seconds: dict[Path, float] = {}
    with subprocess.Popen(["bash", "-o", "pipefail", "-c", command]) as process:
        while process.poll() is None:
            note_threads(process.pid, seconds)
            time.sleep(0.01)
    if process.returncode != 0:
        raise SystemExit(f"{command}: exit status {process.returncode}")
    return list(seconds.values())


def measure(command: str, output: str, rounds: int, allowed: tuple[int, ...] = (0,)) -> Timing:
    return median_round(lambda: run_once(command, allowed), output, rounds)


def measure_run(words: list[str], output: str, rounds: int) -> Timing:
    return median_round(lambda: run_with_stages(words), output, rounds)


def median_round(run: Callable[[], Timing], output: str, rounds: int) -> Timing:
    """The round with the median wall time. Each starts without the output folder."""
    timings = []
    for _ in range(rounds):
        shutil.rmtree(output, ignore_errors=True)
        os.mkdir(output)
        os.sync()
        timings.append(run())
    return sorted(timings, key=lambda timing: timing.wall)[rounds // 2]


def median_seconds(commands: list[str], runs: int, *flags: str) -> list[float]:
    with tempfile.NamedTemporaryFile("r") as report:
        options = ["-N", "--warmup=3", f"--runs={runs}", "--export-json", report.name, *flags]
        subprocess.run(["hyperfine", *options, *commands], capture_output=True, check=True)
        return [result["median"] for result in json.load(report)["results"]]


def in_turns(commands: list[str], turns: int, runs: int, *flags: str) -> list[float]:
    """Like median_seconds(), but the commands take turns, since the machine's speed drifts."""
    rounds = [median_seconds(commands, runs, *flags) for _ in range(turns)]
    return [statistics.median(column) for column in zip(*rounds)]


def megabytes(folder: str) -> float:
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 1e6


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, check=True, text=True).stdout


def documents_in(store: str) -> int:
    stored = output_of("ds-list", "--stored", "-d", store).splitlines()
    return sum(json.loads(line).get("op", "put") == "put" for line in stored)


class Report:
    def __init__(self) -> None:
        self.missed = 0

    def timing(self, name: str, timing: Timing, folder: str) -> None:
        print(f"  {name:12} {timing.wall:7.2f} s wall {timing.cpu:7.2f} s CPU "
              f"{timing.peak_mib:5.0f} MiB peak {megabytes(folder):6.1f} MB on disk", flush=True)

    def target(self, name: str, value: float, least: float = 0, most: float = float("inf")) -> None:
        met = least <= value <= most
        self.missed += not met
        bound = f"at least {least:g}" if most == float("inf") else f"at most {most:g}"
        print(f"  {name}: {value:.3g} (target: {bound}; {'met' if met else 'MISSED'})", flush=True)

    def require_documents(self, store: str, expected: int) -> None:
        if (found := documents_in(store)) < expected:
            raise SystemExit(f"{store} has {found} documents, not {expected}")
