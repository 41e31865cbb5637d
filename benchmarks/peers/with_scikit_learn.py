"""Times scikit-learn on every core, in float32 unless a job asks for float64. Argument: a request."""

import warnings

import numpy as np
import sklearn
from sklearn.cluster import KMeans, _kmeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture

from protocol import jobs, measure, now, report

warnings.simplefilter("ignore", ConvergenceWarning)

# When each iteration of the current fit ended.
ends = []


class Clocked(GaussianMixture):
    def _m_step(self, *args, **kwargs):
        super()._m_step(*args, **kwargs)
        ends.append(now())


def clocked_lloyd(*args, lloyd=_kmeans.lloyd_iter_chunked_dense, **kwargs):
    lloyd(*args, **kwargs)
    if kwargs.get("update_centers", True):
        ends.append(now())


_kmeans.lloyd_iter_chunked_dense = clocked_lloyd


def started_model(job, centers):
    m, d = centers.shape
    if job["algorithm"] == "kMeans":
        return KMeans(m, init=centers, max_iter=job["iterations"], tol=0)
    unit = np.ones((m, d)) if job["algorithm"] == "diag" else np.tile(np.eye(d), (m, 1, 1))
    return Clocked(
        m,
        covariance_type=job["algorithm"],
        max_iter=job["iterations"],
        tol=0,
        weights_init=np.full(m, 1 / m, centers.dtype),
        means_init=centers,
        precisions_init=unit.astype(centers.dtype),
    )


def by_iteration(job, x, centers):
    """The mean of all iterations but the first, which is the warm-up."""
    ends.clear()
    model = started_model(job, centers).fit(x)
    ms = float(np.mean(np.diff(ends)))
    if job["algorithm"] == "kMeans":
        return {"ms": ms, "centers": model.cluster_centers_.tolist()}
    return {"ms": ms, "centers": model.means_.tolist(), "objective": float(model.lower_bound_)}


def whole_fit(job, x, centers):
    started = now()
    options = {"max_iter": job["iterations"], "tol": 0} if job.get("iterations") else {}
    if job["algorithm"] == "wholeKMeans":
        model = KMeans(len(centers), random_state=0, **options).fit(x)
        objective = model.inertia_
    else:
        model = GaussianMixture(len(centers), covariance_type="diag", random_state=0, **options)
        objective = model.fit(x).lower_bound_
    return {"ms": now() - started, "objective": float(objective), "nIter": int(model.n_iter_)}


def default_fits(job, x, centers):
    """One fit for each seed, since the start decides how many iterations there are."""
    started, objectives = now(), []
    for seed in range(job["seeds"]):
        if job["algorithm"] == "kMeans":
            objectives.append(KMeans(len(centers), random_state=seed).fit(x).inertia_)
        else:
            model = GaussianMixture(len(centers), covariance_type=job["algorithm"], random_state=seed)
            objectives.append(model.fit(x).lower_bound_)
    return {"ms": (now() - started) / job["seeds"], "objective": float(np.mean(objectives))}


def silhouette(x, centers):
    """Row i belongs to group i mod K."""
    labels = np.arange(len(x)) % len(centers)
    started = now()
    score = float(silhouette_score(x, labels))
    return {"ms": now() - started, "objective": score}


for job, x, centers in jobs():
    if job.get("float64"):
        x, centers = x.astype(np.float64), centers.astype(np.float64)
    if job["algorithm"] == "silhouette":
        result = silhouette(x, centers)
    elif job.get("seeds"):
        result = default_fits(job, x, centers)
    elif job["whole"]:
        result = whole_fit(job, x, centers)
    else:
        result = measure(lambda: by_iteration(job, x, centers))
    report(job, "scikit-learn", {**result, "note": sklearn.__version__})
