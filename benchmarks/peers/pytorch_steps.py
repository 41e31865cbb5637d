"""Each algorithm in PyTorch. A form returns a start, and a step that gives (state, objective).

Where the fastest form depends on the device and the size, there are two.
"""

import math
from functools import partial

import torch
from torch.nn.functional import pad, scaled_dot_product_attention

REG_COVAR = 1e-6
LOG_2PI = math.log(2 * math.pi)


def posteriors(logits):
    """Responsibilities and the mean log-likelihood, in fewer passes than logsumexp takes."""
    logs = logits.log_softmax(1)
    objective = (logits[:, 0] - logs[:, 0]).mean()
    return logs.exp_(), objective


def equal_weights(centers):
    return centers.new_full((len(centers),), 1 / len(centers))


def diagonal_mixture(x, centers):
    n, d = x.shape
    features = torch.cat([x, x * x], 1)

    def step(means, variances, weights):
        scaled = means / variances
        bias = weights.log() - 0.5 * ((means * scaled + variances.log()).sum(1) + d * LOG_2PI)
        slopes = torch.cat([scaled, -0.5 / variances], 1)
        r, objective = posteriors(torch.addmm(bias, features, slopes.T))
        counts = r.sum(0)
        means, squares = (r.T @ features / counts[:, None]).split(d, 1)
        return (means, squares - means * means + REG_COVAR, counts / n), objective

    return (centers, torch.ones_like(centers), equal_weights(centers)), step


def full_mixture(x, centers, cache_products):
    """Caching each row's products makes both steps one matrix product, for N·D²/2 floats of memory."""
    (n, d), m = x.shape, len(centers)
    eye = torch.eye(d, device=x.device)
    i, j = torch.triu_indices(d, d, device=x.device)
    halves = torch.where(i == j, -0.5, -1.0)
    features = torch.cat([x, x[:, i] * x[:, j]], 1) if cache_products else None

    def by_products(means, whitening, bias):
        precisions = whitening.mT @ whitening
        scaled = (precisions @ means[:, :, None])[:, :, 0]
        slopes = torch.cat([scaled, precisions[:, i, j] * halves], 1)
        bias = bias - 0.5 * (scaled * means).sum(1)
        r, objective = posteriors(torch.addmm(bias, features, slopes.T))
        sums = r.T @ features
        products = x.new_empty(m, d, d)
        products[:, i, j] = products[:, j, i] = sums[:, d:]
        return r, objective, sums[:, :d], products

    def by_whitening(means, whitening, bias):
        shifts = -(whitening @ means[:, :, None]).flatten()
        z = torch.addmm(shifts, x, whitening.reshape(m * d, d).T).view(n, m, d)
        r, objective = posteriors(torch.add(bias, z.square_().sum(2), alpha=-0.5))
        products = (r[:, :, None] * x[:, None]).view(n, m * d).T @ x
        return r, objective, r.T @ x, products.view(m, d, d)

    def step(means, covariances, weights):
        factors = torch.linalg.cholesky_ex(covariances).L
        whitening = torch.linalg.solve_triangular(factors, eye.expand(m, d, d), upper=False)
        bias = weights.log() - factors.diagonal(0, 1, 2).log().sum(1) - 0.5 * d * LOG_2PI
        moments = by_products if cache_products else by_whitening
        r, objective, sums, products = moments(means, whitening, bias)
        counts = r.sum(0)
        means = sums / counts[:, None]
        covariances = products / counts[:, None, None] - means[:, :, None] * means[:, None]
        return (means, covariances + REG_COVAR * eye, counts / n), objective

    return (centers, eye.repeat(m, 1, 1), equal_weights(centers)), step


def k_means(x, centers, one_hot):
    squares = x.square().sum()
    with_ones = pad(x, (0, 1), value=1)

    def step(c):
        scores = torch.addmm(c.square().sum(1), x, c.T, alpha=-2)
        nearest, labels = scores.min(1)
        if one_hot:
            sums = scores.zero_().scatter_(1, labels[:, None], 1).T @ with_ones
        else:
            sums = x.new_zeros(len(c), with_ones.shape[1]).index_add_(0, labels, with_ones)
        return (sums[:, :-1] / sums[:, -1:],), squares + nearest.sum()

    return (centers,), step


def c_means(x, centers):
    """With a fuzziness of 2, a row adds 1 / Σ(1 / d) to the objective."""
    features = torch.cat([x, x.square().sum(1, keepdim=True)], 1)

    def step(c):
        slopes = pad(-2 * c, (0, 1), value=1)
        u = torch.addmm(c.square().sum(1), features, slopes.T).clamp_min_(1e-12).reciprocal_()
        shares = u.sum(1, keepdim=True).reciprocal_()
        pulls = u.mul_(shares).square_()
        return (pulls.T @ x / pulls.sum(0)[:, None],), shares.sum()

    return (centers,), step


def mean_shift(x, _):
    """At a bandwidth of 1, a point's weights are softmax(y·x − ‖x‖² / 2). A chunk is 1 GiB of them."""
    bias = -0.5 * x.square().sum(1)

    def step(y):
        chunks = y.split(2**28 // len(x))
        return (torch.cat([torch.addmm(bias, part, x.T).softmax(1) @ x for part in chunks]),), None

    return (x,), step


def mean_shift_as_attention(x, _):
    """The same sum is attention, whose fused kernel stores no weights. It wants eight columns."""
    d = x.shape[1]

    def widened(rows, value=0):
        return pad(rows, (0, 8 - rows.shape[1]), value=value)[None, None]

    keys, values = widened(torch.cat([x, -0.5 * x.square().sum(1, keepdim=True)], 1)), widened(x)

    def step(y):
        moved = scaled_dot_product_attention(widened(y, 1), keys, values, scale=1)
        return (moved[0, 0, :, :d],), None

    return (x,), step


FORMS = {
    "diag": {"x² cached": diagonal_mixture},
    "full": {
        "whitening": partial(full_mixture, cache_products=False),
        "products cached": partial(full_mixture, cache_products=True),
    },
    "kMeans": {
        "index_add": partial(k_means, one_hot=False),
        "one-hot product": partial(k_means, one_hot=True),
    },
    "cMeans": {"matrix products": c_means},
    "meanShift": {"softmax": mean_shift, "fused attention": mean_shift_as_attention},
}
