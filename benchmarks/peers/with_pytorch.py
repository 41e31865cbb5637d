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
    result = {"ms": ms, "centers": state[0][: REQUEST["comparedPoints"]].tolist()}
    return result if objective is None else {**result, "objective": objective.item()}


with torch.inference_mode():
    for job, data, centers in jobs():
        x, centers = torch.from_numpy(data).to(device), torch.from_numpy(centers).to(device)
        for form, prepare in FORMS[job["algorithm"]].items():
            start, step = prepare(x, centers)
            result = measure(lambda: fit(job, start, step))
            report(job, f"PyTorch {device.type}, {form}", {**result, "note": torch.__version__})
