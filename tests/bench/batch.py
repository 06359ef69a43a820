#!/usr/bin/env python3
"""Times `tonewire batch` on a 1080p grade sweep, and weighs its memory from 100 pictures to 10,000. Prints JSON."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float
    manifest: dict[str, Any]


def sweep(program: str, source: str, size: str, count: int, as_list: bool = False) -> Cost:
    """Renders `count` grades of one frame, given as one permutation or as a list of shots."""
    stops = [round(2 * i / count - 1, 5) for i in range(count)]
    listed = [{"name": f"look{i}", "set": {"exposure.ev": ev}} for i, ev in enumerate(stops)]
    shots = listed if as_list else [{"name": "look", "permute": {"exposure.ev": stops}}]
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job.json")
        job.write_text(json.dumps({"source": source, "size": size, "shots": shots}))
        started = time.monotonic()
        child = subprocess.Popen([program, "batch", job, "-o", folder], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - started
        if status != 0:
            raise SystemExit("tonewire batch failed")
        manifest = json.loads(Path(folder, "manifest.json").read_text())
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, manifest)


def measure_speed(program: str, source: str, count: int) -> dict[str, Any]:
    sweep(program, source, "64x36", 2)  # fills the shader cache
    cost = sweep(program, source, "1920x1080", count)
    first, *rest = cost.manifest["pictures"]
    sweeping = (cost.manifest["total_ms"] - first["render_ms"]) / 1000
    figures = {
        "pngs_per_second": count / cost.seconds,  # from start to exit
        "pngs_per_second_after_scene": len(rest) / sweeping,
        "cpu_ms_per_png": cost.cpu_seconds / count * 1000,
        "scene_ms": first["render_ms"],
        **{field: sum(each[field] for each in rest) / len(rest) for field in ("render_ms", "encode_ms", "bytes")},
    }
    return {
        "device": cost.manifest["device"]["renderer"],
        "cores": len(os.sched_getaffinity(0)),
        "count": count,
        **{name: round(value, 1) for name, value in figures.items()},
    }


def measure_memory(program: str, source: str) -> dict[str, float]:
    sweep(program, source, "32x18", 2)
    return {
        f"{form}_{count}_mib": round(sweep(program, source, "32x18", count, form == "list").peak_mib, 1)
        for form in ("permute", "list")
        for count in (100, 10_000)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tonewire", default=os.environ.get("TONEWIRE", str(ROOT / "build/tonewire")))
    parser.add_argument("--source", default="courtyard", help="a built-in scene, or an absolute path")
    parser.add_argument("--count", type=int, default=100, help="pictures in the sweep; try 1000 on a GPU")
    parser.add_argument("--only", choices=["speed", "memory"])
    options = parser.parse_args()
    report: dict[str, Any] = {}
    if options.only != "memory":
        report["sweep"] = measure_speed(options.tonewire, options.source, options.count)
    if options.only != "speed":
        report["peak_memory"] = measure_memory(options.tonewire, options.source)
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
