"""What the Python peers share: reading jobs, timing as support/timing.ts does, and reporting."""

import json
import sys
from statistics import median
from time import perf_counter

import numpy as np

with open(sys.argv[-1], encoding="utf8") as file:
    REQUEST = json.load(file)


def now():
    return 1000 * perf_counter()


def jobs():
    for job in REQUEST["jobs"]:
        data = np.fromfile(job["file"], np.float32).reshape(-1, job["columns"])
        yield job, data, np.array(job["start"], np.float32)


def measure(fit):
    """Repeats `fit`, which returns its own "ms". Returns its result, with the median after a warm-up."""
    fit()
    started = now()
    result = fit()
    # So long a fit has warmed itself up.
    if now() - started > 1500:
        return result
    while now() - started < REQUEST["pace"]["warmUp"]:
        fit()
    started, times = now(), []
    while len(times) < 3 or now() - started < REQUEST["pace"]["timed"]:
        result = fit()
        times.append(result["ms"])
    return {**result, "ms": median(times)}


def report(job, on, result):
    print(json.dumps({"work": job["work"], "on": on, **result}), flush=True)
