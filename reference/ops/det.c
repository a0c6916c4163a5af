// Det: the determinant of each square matrix in a stack, by elimination with partial pivoting.
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

static gg_status det_shape(gg_call *call) {
    gg_shape shape = call->in[0]->shape;
    GG_REQUIRE(shape.rank >= 2 && shape.dim[shape.rank - 1] == shape.dim[shape.rank - 2],
               "the input has shape %s, but must end with two equal sizes", GG_SHAPE_TEXT(&shape));
    shape.rank -= 2;
    gg_set_output(call, 0, call->in[0]->type, &shape);
    return GG_OK;
}

static int64_t order_of(const gg_call *call) {
    return call->in[0]->shape.dim[call->out[0]->shape.rank];
}

// Turns a row permutation of `a` into L U, in place, and returns the determinant. L has a unit
// diagonal. A pivot under `least` is raised to that.
static double factorise(double *a, int64_t n, double least) {
    double determinant = 1;
    for (int64_t k = 0; k < n; k++) {
        int64_t best = k;
        for (int64_t i = k + 1; i < n; i++)
            best = fabs(a[i * n + k]) > fabs(a[best * n + k]) ? i : best;
        for (int64_t j = 0; j < n; j++) {
            double swapped = a[k * n + j];
            a[k * n + j] = a[best * n + j];
            a[best * n + j] = swapped;
        }
        double pivot = a[k * n + k] = fabs(a[k * n + k]) < least ? least : a[k * n + k];
        determinant *= best == k ? pivot : -pivot;
        for (int64_t i = k + 1; i < n; i++) {
            double factor = a[i * n + k] /= pivot == 0 ? 1 : pivot;
            for (int64_t j = k + 1; j < n; j++)
                a[i * n + j] -= factor * a[k * n + j];
        }
    }
    return determinant;
}

static gg_status det_forward(gg_call *call) {
    gg_tensor *work;
    GG_TRY(gg_tensor_copy(call->in[0], &work));
    for (int64_t i = 0, n = order_of(call); i < call->out[0]->count; i++)
        call->out[0]->real[i] = factorise(work->real + i * n * n, n, 0);
    gg_tensor_release(work);
    return GG_OK;
}

// Column i of the inverse of L U.
static void solve_unit(const double *lu, int64_t n, int64_t i, double *x) {
    for (int64_t row = 0; row < n; row++) {
        x[row] = row == i;
        for (int64_t k = 0; k < row; k++)
            x[row] -= lu[row * n + k] * x[k];
    }
    for (int64_t row = n - 1; row >= 0; row--) {
        for (int64_t k = row + 1; k < n; k++)
            x[row] -= lu[row * n + k] * x[k];
        x[row] /= lu[row * n + row];
    }
}

// Elimination is exact for a matrix that is off by u |L| |U|, and each element of that moves the
// result by its cofactor, det * inverse. They add like independent errors. Pivots are kept above
// their own rounding, so that a singular matrix has cofactors too.
static double elimination_error(double *a, int64_t n, double roundoff, double *column) {
    double peak = 0, squares = 0;
    for (int64_t i = 0; i < n * n; i++)
        peak = fmax(peak, fabs(a[i]));
    double determinant = factorise(a, n, roundoff * peak);
    for (int64_t i = 0; i < n; i++) {
        solve_unit(a, n, i, column);
        for (int64_t j = 0; j < n; j++) {
            double size = 0;
            for (int64_t k = 0; k <= MIN(i, j); k++)
                size += fabs((k == i ? 1 : a[i * n + k]) * a[k * n + j]);
            squares += size * column[j] * size * column[j];
        }
    }
    return fabs(determinant) * sqrt(squares);
}

// A kernel may factorise the matrix or its transpose.
static gg_status det_bound(const gg_call *call, gg_tensor **scale) {
    int64_t n = order_of(call);
    double roundoff = fmin(gg_unit_roundoff(call->in[0]->type), gg_unit_roundoff(GG_FLOAT32));
    gg_tensor *work;
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &GG_SHAPE(n, n), &work));
    double *column = GG_NEW(call->arena, double, n);
    for (int64_t i = 0; i < scale[0]->count; i++)
        for (int transposed = 0; transposed < 2; transposed++) {
            int64_t strides[] = {transposed ? 1 : n, transposed ? n : 1};
            gg_copy_strided(call->in[0], i * n * n, strides, &work->shape, work);
            scale[0]->real[i] +=
                gg_finite_magnitude(elimination_error(work->real, n, roundoff, column));
        }
    return GG_OK;
}

// dx = dy * cofactors. Cofactor (i, j) is the determinant with row i replaced by the unit vector j,
// which holds for a singular matrix too; ONNX has no inverse.
static void det_gradient(gg_builder *b, gg_backward *g) {
    int64_t n = order_of(g->call), count = gg_shape_count(&g->dy[0]->shape);
    gg_value *x = gg_reshape(b, gg_widen(b, g->x[0]), &GG_SHAPE(count, 1, 1, n, n));
    gg_shape replacements = GG_SHAPE(n, n, n, n);
    gg_value *units = gg_cast(b, gg_diagonal(b, &replacements, 1, 3), x->type);
    gg_value *cofactors =
        gg_unary(b, "Det", gg_where(b, gg_diagonal(b, &replacements, 0, 2), units, x));
    gg_value *dy = gg_reshape(b, gg_widen(b, g->dy[0]), &GG_SHAPE(count, 1, 1));
    gg_set_gradient(b, g, 0, gg_mul(b, cofactors, dy));
}

static void det_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    (void)dy;
    int64_t n = order_of(call);
    for (int64_t i = 0; i < call->in[0]->count; i++)
        if (isnan(call->out[0]->real[i / (n * n)]))
            gg_nan_kink(kinks, (gg_place){0, i});
}

// Elements of deviation sqrt(e / n) keep a large determinant near 1. The gradient costs n^5.
static void det_fuzz(gg_fuzz *f) {
    int64_t n = gg_pick_count(f, "order");
    gg_shape shape = gg_pick_shape(f, 0, 2);
    double count = (double)gg_shape_count(&shape), square = (double)n * (double)n;
    shape.dim[shape.rank++] = n;
    shape.dim[shape.rank++] = n;
    gg_fuzz_tensor *x = gg_fuzz_input(f, "X", shape, &gg_moderate_values);
    if (n > 7) {
        x->fill = gg_format(f->arena, "{normal: [0, %.2g]}", sqrt(M_E / (double)n));
        x->has_no_gradient = true;
    }
    gg_fuzz_spend(f, count * square * (n > 7 ? 4 * (double)n : 128 * square));
}

const gg_op gg_op_det = {
    .name = "Det",
    .versions = {11, 22},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}},
    .shape = det_shape,
    .forward = det_forward,
    .gradient = det_gradient,
    .bound = det_bound,
    .subgradients = det_subgradients,
    .fuzz = det_fuzz,
};
