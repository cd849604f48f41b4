"""Time each program in scripts/ from launch to exit, with an empty compilation cache."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median


def timed(*command):
    with tempfile.TemporaryDirectory() as cache:
        start, environment = time.perf_counter(), {**os.environ, "XDG_CACHE_HOME": cache}
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start, float(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tf115", required=True, help="Python with TensorFlow 1.15")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    launchers = [sys.executable, "-m", "tf1compat", "run"], [args.tf115]
    for script in sorted(Path(__file__).with_name("scripts").glob("*.py")):
        rounds = [[timed(*each, str(script)) for each in launchers] for _ in range(args.rounds)]
        (_, found), (_, expected) = rounds[0]
        if not abs(found - expected) <= 1e-3 * abs(expected):
            sys.exit(f"{script.stem} printed {found}, and TensorFlow 1.15 {expected}")
        ours, theirs = (median(seconds for seconds, _ in column) for column in zip(*rounds))
        print(f"{script.stem:24}{ours:6.2f} s against {theirs:6.2f} s: {ours / theirs:.2f}x")


if __name__ == "__main__":
    main()
