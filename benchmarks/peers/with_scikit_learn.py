"""Times scikit-learn's mixtures, in float32 and on every core. Argument: a request."""

import warnings

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from protocol import jobs, now, report

warnings.simplefilter("ignore", ConvergenceWarning)


class Clocked(GaussianMixture):
    def _m_step(self, *args, **kwargs):
        super()._m_step(*args, **kwargs)
        self.ends.append(now())


def by_iteration(job, x, centers):
    """The first iteration is the warm-up."""
    m, d = centers.shape
    unit = np.ones((m, d)) if job["algorithm"] == "diag" else np.tile(np.eye(d), (m, 1, 1))
    model = Clocked(
        m,
        covariance_type=job["algorithm"],
        max_iter=job["iterations"],
        tol=0,
        weights_init=np.full(m, 1 / m, x.dtype),
        means_init=centers,
        precisions_init=unit.astype(x.dtype),
    )
    model.ends = []
    model.fit(x)
    return model, float(np.median(np.diff(model.ends)))


def whole_fit(job, x, centers):
    started = now()
    model = GaussianMixture(
        len(centers), covariance_type="diag", max_iter=job["iterations"], tol=0, random_state=0
    ).fit(x)
    return model, now() - started


for job, x, centers in jobs():
    model, ms = (whole_fit if job["whole"] else by_iteration)(job, x, centers)
    result = {"ms": ms, "centers": model.means_.tolist(), "objective": float(model.lower_bound_)}
    report(job, "scikit-learn", {**result, "note": sklearn.__version__})
