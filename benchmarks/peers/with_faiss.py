"""Times faiss's k-means on every core and every row, with the labels. Argument: a request."""

import faiss
import numpy as np

from protocol import jobs, now, report

for job, x, centers in jobs():
    started = now()
    # By default faiss trains on 256 rows for each centre, and leaves out the rest.
    model = faiss.Kmeans(
        x.shape[1], len(centers), niter=job["iterations"], max_points_per_centroid=len(x)
    )
    model.train(x)
    squares, _ = model.assign(x)
    result = {"ms": now() - started, "objective": float(squares.sum(dtype=np.float64))}
    report(job, "faiss", {**result, "nIter": job["iterations"], "note": faiss.__version__})
