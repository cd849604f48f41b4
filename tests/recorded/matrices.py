import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full

SINGULAR = [[1.0, 2.0], [2.0, 4.0]]


def regular(*batch):
    return f(*batch, 3, 3) + 2 * tf.eye(3)


def definite(*batch):
    x = regular(*batch)
    return tf.matmul(x, x, transpose_b=True)


def unsigned(parts):
    return [tf.square(part) for part in parts]


CASES = dict(
    diagonals=lambda: [
        tf.diag(f(3)),
        tf.diag_part(f(2, 2)),
        tf.matrix_diag(f(2, 3)),
        tf.matrix_diag_part(f(2, 3, 2)),
        tf.matrix_set_diag(full(3, 2), f(2)),
        tf.trace(f(2, 2, 2)),
        tf.matrix_transpose(f(2, 1, 3)),
    ],
    bands=lambda: [tf.matrix_band_part(f(2, 3, 4), *ends) for ends in [(-1, 0), (1, 1), (0, -1)]],
    eye=lambda: [tf.eye(2), tf.eye(2, 3, [2], tf.int32), tf.eye(fed(2)), tf.eye(2, fed(1))],
    tensordot=lambda: [
        tf.tensordot(f(2, 3, 4), full(4, 2), 1),
        tf.tensordot(full(2, 3), f(3, 2), [[0, 1], [1, 0]]),
        tf.tensordot(f(2), f(3), 0),
        tf.tensordot(f(2, 3), f(2, 3), (1, -1)),
    ],
    einsum=lambda: [
        tf.einsum("bij,jk->bik", f(2, 3, 2), full(2, 4)),
        tf.einsum("ij,jk", f(2, 3), f(3, 2)),
        tf.einsum("i,j,k->kj", f(2), full(3), f(2)),
        tf.einsum("...ij->...ji", f(2, 1, 3)),
    ],
    einsum_mismatch=lambda: tf.einsum("ij,jk->ik", full(2, 3), full(2, 3)),
    matvec=lambda: [tf.linalg.matvec(f(2, 3), f(3)), tf.cross(f(2, 3), f(2, 3))],
    vector_norms=lambda: [
        tf.norm(f(2, 3), order, axis) for order, axis in [(2, None), (1, 0), (3, 1), (np.inf, -1)]
    ],
    matrix_norms=lambda: [tf.norm(f(2, 3, 2), order, (1, 2), True) for order in ("fro", 1, np.inf)],
    spectral_norm=lambda: tf.reshape(tf.norm(f(2, 3, 2), 2, (2, 0)), [3]),
    inverse=lambda: [
        tf.matrix_inverse(regular(2)),
        tf.stop_gradient(tf.matrix_inverse(regular(), True)),
    ],
    solve=lambda: [
        tf.matrix_solve(regular(), f(3, 2), True),
        tf.matrix_triangular_solve(regular(2), f(2, 3, 1)),
        tf.matrix_triangular_solve(regular(), f(3, 1), False, True),
    ],
    least_squares=lambda: [
        tf.matrix_solve_ls(full(4, 2), full(4, 1), 0.5),
        tf.matrix_solve_ls(full(2, 3), full(2, 1), 0.1),
    ],
    cholesky=lambda: [tf.cholesky(regular(2)), tf.cholesky_solve(regular(), f(3, 1))],
    determinants=lambda: [tf.matrix_determinant(regular(2)), tf.linalg.logdet(definite())],
    slogdet=lambda: [tf.stop_gradient(x) for x in tf.linalg.slogdet(-regular())],
    qr=lambda: tf.qr(full(4, 3)),
    svd=lambda: [unsigned(tf.svd(full(4, 3))), tf.svd(f(2, 2, 3), compute_uv=False)],
    eigh=lambda: [unsigned(tf.self_adjoint_eig(regular())), tf.self_adjoint_eigvals(definite(2))],
    lu=lambda: [tf.stop_gradient(x) for x in tf.linalg.lu(f(3, 3))],
    expm=lambda: tf.linalg.expm(full(3, 3)),
    singular_inverse=lambda: tf.matrix_inverse(fed(SINGULAR)),
    singular_solve=lambda: tf.matrix_solve(fed(SINGULAR), f(2, 1)),
    indefinite=lambda: tf.cholesky(-definite()),
    not_square=lambda: tf.matrix_inverse(full(2, 3)),
)
