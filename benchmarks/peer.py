"""Raw GeoLife files to exported legs, as a ratio to trackintel on the same files and cores.

python benchmarks/peer.py GEOLIFE.zip GTFS.zip [--peer-python PYTHON_WITH_TRACKINTEL]

Our side imports, reads the stops, detects with a model trained beforehand, and exports, each as a command.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path


def trackintel_legs(folder: str, out: str) -> None:
    import trackintel

    positions = trackintel.io.read_geolife(folder)[0]
    positions, stays = positions.generate_staypoints(n_jobs=-1)
    legs = positions.generate_triplegs(stays)[1]
    legs.predict_transport_mode().drop(columns=legs.geometry.name).to_csv(out)


def seconds(*line: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, line)), check=True, capture_output=True, cwd=Path(__file__).parent)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=lambda path: Path(path).resolve())
    parser.add_argument("stops", type=lambda path: Path(path).resolve())
    parser.add_argument("--peer-python", default=sys.executable)
    options = parser.parse_args()

    def ours(*arguments: object) -> float:
        return seconds(sys.executable, "-m", "modedetect", *arguments)

    with tempfile.TemporaryDirectory() as temporary, zipfile.ZipFile(options.traces) as archive:
        work = Path(temporary)
        archive.extractall(work, (name for name in archive.namelist() if name.endswith(".plt")))
        ours("import", work / "pilot", options.traces)
        ours("stops", work / "pilot", options.stops)
        ours("train", work / "pilot")
        ours("export", work / "pilot", "model", work / "model")
        steps = {
            "import": [work / "Data"],
            "stops": [options.stops],
            "detect": ["--model", work / "model"],
            "export": ["legs", work / "legs.csv"],
        }
        times = {step: ours(step, work / "study", *arguments) for step, arguments in steps.items()}
        script = "import sys, peer; peer.trackintel_legs(*sys.argv[1:])"
        peer = seconds(options.peer_python, "-c", script, work / "Data", work / "peer.csv")
    print(", ".join(f"{step} {taken:.1f} s" for step, taken in times.items()))
    print(f"modedetect {sum(times.values()):.1f} s, trackintel {peer:.1f} s: {peer / sum(times.values()):.1f} times")


if __name__ == "__main__":
    main()
