"""The exact Hessian of some or all of the rows, in float64."""

import contextlib

import numpy as np

from lessons_lib.model import Array

from .blocks import IN_CACHE, add_up, gram, row_blocks
from .design import Design

WELL_POSED = 1e10  # the condition number up to which H itself keeps enough digits
FLAT = 1e-12  # a singular value below this, with columns of length 1, is rounding error


class Hessian:
    """H = the mean over the design's rows of (diag(p) - p p.T) ⊗ z z.T, plus the penalty's part.

    P is (K, rows). Only differences between classes matter, so class 0 is held still and H has
    side (K - 1)(n + 1). Scaled by `unit` to a diagonal of ones, its inverse is root.T @ root,
    but for the rows of `flat`: the directions in which it has no curvature.
    """

    def __init__(self, design: Design, P: Array, stride: int = 1) -> None:
        self.design, self.P, self.stride, self.K = design, P, stride, len(P)
        self.rest = (1 - np.eye(self.K))[1:] @ P  # 1 - p, with its digits even for p near 1
        # With more than two classes, the penalty is on weights that add up to 0 over them.
        self.centring = np.eye(self.K)[:, 1:] - (1 / self.K if self.K > 2 else 0)
        H = self._matrix()
        if not np.isfinite(H).all():
            raise FloatingPointError
        self.unit = unit = np.where(H.diagonal() > 0, H.diagonal() ** -0.5, 1)
        with contextlib.suppress(np.linalg.LinAlgError):
            self.root, self.flat = inverse_root(unit[:, None] * H * unit), H[:0]
            if np.vdot(self.root, self.root) < WELL_POSED:
                return
        _, values, vectors = np.linalg.svd(self._triangle() * unit)
        self.root = vectors[values > FLAT] / values[values > FLAT, None]
        self.flat = vectors[values <= FLAT]

    def solve(self, gradient: Array) -> Array:
        """The inverse of H times the gradient, in the shape of theta."""
        return self.as_theta(self.root @ (gradient[1 - self.K :].ravel() * self.unit) @ self.root)

    def flat_part(self, theta: Array) -> Array:
        """The part of theta that lies along the flat directions, as a vector like theirs."""
        relative = theta[1:] - theta[0] if self.K > 2 else theta
        return self.flat @ (relative.ravel() / self.unit) @ self.flat

    def as_theta(self, vector: Array) -> Array:
        free = (vector * self.unit).reshape(self.K - 1, -1)
        return self.centring @ free if self.K > 2 else free

    def _matrix(self) -> Array:
        free, n = self.K - 1, self.design.n + 1

        def part(rows: slice) -> Array:
            P, Z = self.P[1:, rows], self._columns(rows)
            PZ = (P[:, None] * Z).reshape(free * n, -1) if free > 1 else Z[:, :0]
            H = -gram(PZ)  # between classes
            for k, weights in enumerate(np.sqrt(P * self.rest[:, rows])):
                H[k * n : (k + 1) * n, k * n : (k + 1) * n] = gram(weights * Z)
            return H

        m = self.design.m
        H = add_up(part, m, free * n, max(IN_CACHE, 4 * (free * n) ** 2)) / m
        blocks = H.reshape(free, n, free, n)
        penalties = self.design.penalty[:, None, None] * self.centring[1:]
        blocks[:, np.arange(n), :, np.arange(n)] += penalties
        return H

    def _triangle(self) -> Array:
        """R, with H = R.T @ R. Made by QR without forming H, it keeps twice as many digits."""
        R = np.kron(self.centring, np.diag(np.sqrt(self.design.penalty)))
        side, free = R.shape[1], np.arange(self.K - 1)
        for rows in row_blocks(self.design.m, self.K, max(2 * side, 2048)):
            # diag(p) - p p.T is the sum over classes k of p[k] (e[k] - p) (e[k] - p).T
            deviations = np.eye(self.K)[:, 1:, None] - self.P[1:, rows]
            deviations[free + 1, free] = self.rest[:, rows]
            deviations *= np.sqrt(self.P[:, None, rows] / self.design.m)
            A = (deviations[:, :, None] * self._columns(rows)).reshape(self.K, side, -1)
            R = np.asarray(np.linalg.qr(np.vstack([R, A.mT[A.any(axis=1)]]), mode="r"))
        return R

    def _columns(self, rows: slice) -> Array:
        """These rows of Z, with their ones, as columns."""
        design, X = self.design, self.design.X[rows]
        columns = np.empty((design.n + 1, len(X)))
        np.subtract(X.T, design.centre[:, None], out=columns[:-1])
        columns[:-1] *= design.scale[:, None]
        columns[-1] = 1
        return columns


def inverse_root(H: Array) -> Array:
    """The inverse of H's Cholesky factor. By halves, the work is all in fast matrix products."""
    if len(H) <= 40:
        return np.linalg.inv(np.linalg.cholesky(H))
    k = len(H) // 2
    root = np.zeros_like(H)
    root[:k, :k] = top = inverse_root(H[:k, :k])
    link = H[k:, :k] @ top.T
    root[k:, k:] = bottom = inverse_root(H[k:, k:] - link @ link.T)
    root[k:, :k] = -bottom @ (link @ top)
    return root
