"""Times each form of each job in PyTorch, in float32. Arguments: a torch device, and a request."""

import sys

import torch

from protocol import REQUEST, jobs, measure, now, report
from pytorch_steps import FORMS

device = torch.device(sys.argv[1])
if device.type == "cuda" and not torch.cuda.is_available():
    sys.exit("PyTorch finds no CUDA device")


def wait():
    if device.type != "cpu":
        getattr(torch, device.type).synchronize()


def fit(job, start, step):
    """Nothing is read back before the end, so the host never holds the device up."""
    state = start
    wait()
    started = now()
    for _ in range(job["iterations"]):
        state, objective = step(*state)
    wait()
    ms = (now() - started) / (1 if job["whole"] else job["iterations"])
    result = {"ms": ms}
    # JSON has no NaN, which an empty cluster leaves behind.
    if state[0].isfinite().all():
        result["centers"] = state[0][: REQUEST["comparedPoints"]].tolist()
        if objective is not None:
            result["objective"] = objective.item()
    return result


with torch.inference_mode():
    for job, data, centers in jobs():
        x, centers = torch.from_numpy(data).to(device), torch.from_numpy(centers).to(device)
        for form, prepare in FORMS[job["algorithm"]].items():
            try:
                start, step = prepare(x, centers)
                result = measure(lambda: fit(job, start, step))
            except torch.OutOfMemoryError:
                report(job, f"PyTorch {device.type}, {form}", {"note": "out of memory"})
                continue
            report(job, f"PyTorch {device.type}, {form}", {**result, "note": torch.__version__})
