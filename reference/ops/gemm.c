// Gemm: Y = alpha A' B' + beta C, where A' and B' may be transposes and C broadcasts. From
// version 29 on, A may be a vector or a batch of matrices.
#include "reference/kernels/gemm.h"
#include "reference/fuzz/products.h"
#include "reference/kernels/kit.h"

static gg_matrix matrix_of(const gg_tensor *x, int64_t first, bool transposed) {
    int64_t columns = x->shape.dim[x->shape.rank - 1];
    return (gg_matrix){x->real + first, transposed ? 1 : columns, transposed ? columns : 1};
}

static bool flips_a(const gg_call *call) {
    return gg_int(call, "transA") && call->in[0]->shape.rank > 1;
}

static int64_t depth_of(const gg_call *call) {
    return call->in[0]->shape.dim[call->in[0]->shape.rank - 1 - flips_a(call)];
}

static gg_status gemm_shape(gg_call *call) {
    const gg_shape *a = &call->in[0]->shape, *b = &call->in[1]->shape;
    bool flip_a = flips_a(call), flip_b = gg_int(call, "transB");
    GG_REQUIRE((call->version < 29 ? a->rank == 2 : a->rank > 0) && b->rank == 2 &&
                   depth_of(call) == b->dim[flip_b],
               "cannot multiply %s%s by %s%s", GG_SHAPE_TEXT(a), flip_a ? " transposed" : "",
               GG_SHAPE_TEXT(b), flip_b ? " transposed" : "");
    gg_shape y = *a;
    if (flip_a)
        y.dim[y.rank - 2] = a->dim[a->rank - 1];
    y.dim[y.rank - 1] = b->dim[!flip_b];
    GG_REQUIRE(!call->in[2] || gg_shape_broadcasts_to(&call->in[2]->shape, &y),
               "C has shape %s, which does not broadcast to %s", GG_SHAPE_TEXT(&call->in[2]->shape),
               GG_SHAPE_TEXT(&y));
    for (int i = 0; i < 2 && !gg_is_floating(call->in[0]->type); i++) {
        double factor = gg_float(call, i ? "beta" : "alpha");
        if (factor != (double)gg_saturate(GG_INT64, factor))
            return GG_FAIL(GG_UNSUPPORTED, "%s is %g, but on integers it must be a whole number",
                           i ? "beta" : "alpha", factor);
    }
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

// sum + factor x
static inline gg_element add_scaled(bool floating, gg_element sum, double factor, gg_element x) {
    if (floating)
        return (gg_element){.real = sum.real + factor * x.real};
    uint64_t term = (uint64_t)gg_saturate(GG_INT64, factor) * (uint64_t)x.integer;
    return (gg_element){.integer = (int64_t)((uint64_t)sum.integer + term)};
}

// As in BLAS, C is not read when beta is 0.
static void add_c(const gg_tensor *c, double beta, gg_tensor *y) {
    if (!c || beta == 0)
        return;
    bool floating = gg_is_floating(y->type);
    gg_walk w = gg_walk_over(&y->shape);
    gg_walk_broadcast(&w, &c->shape);
    while (gg_walk_next(&w))
        for (int64_t i = 0; i < w.length; i++)
            y->elements[w.position + i] = add_scaled(floating, y->elements[w.position + i], beta,
                                                     c->elements[w.offset[0] + i * w.step[0]]);
}

static gg_status multiply_add(const gg_call *call, const gg_tensor *const *in, double alpha,
                              double beta, gg_tensor *y) {
    int last = y->shape.rank - 1, batch_axes = flips_a(call) ? last - 1 : 0;
    int64_t m = gg_shape_span(&y->shape, batch_axes, last), n = y->shape.dim[last],
            k = depth_of(call);
    bool floating = gg_is_floating(y->type);
    for (int64_t row = 0; row * n < y->count; row += m) {
        GG_TRY(
            gg_gemm_typed(y->type, &(gg_product){m, n, k, matrix_of(in[0], row * k, flips_a(call)),
                                                 matrix_of(in[1], 0, gg_int(call, "transB")),
                                                 y->real + row * n, n}));
    }
    for (int64_t i = 0; alpha != 1 && i < y->count; i++)
        y->elements[i] = add_scaled(floating, (gg_element){0}, alpha, y->elements[i]);
    add_c(in[2], beta, y);
    return GG_OK;
}

static gg_status gemm_forward(gg_call *call) {
    return multiply_add(call, call->in, gg_float(call, "alpha"), gg_float(call, "beta"),
                        call->out[0]);
}

static gg_value *product(gg_builder *b, const gg_call *call, gg_value *left, bool flip_left,
                         gg_value *right, bool flip_right) {
    return gg_emit(b, "Gemm", GG_IN(left, right),
                   GG_WITH(gg_same(call, "alpha"), GG_AN_INT("transA", flip_left),
                           GG_AN_INT("transB", flip_right)));
}

static gg_value *as_rows(gg_builder *b, gg_value *x) {
    int last = x->shape.rank - 1;
    return last < 0
               ? x
               : gg_reshape(b, x, &GG_SHAPE(gg_shape_span(&x->shape, 0, last), x->shape.dim[last]));
}

// dA' = alpha dY B'^T, dB' = alpha A'^T dY, dC = beta dY
static void gemm_gradient(gg_builder *b, gg_backward *g) {
    bool flip_a = flips_a(g->call), flip_b = gg_int(g->call, "transB");
    bool swaps = flip_a && g->x[0]->shape.rank > 2; // a batch is transposed first, to become rows
    gg_value *a = swaps ? gg_swap_axes(b, g->x[0], -1, -2) : g->x[0];
    gg_value *left = as_rows(b, a), *right = g->x[1], *dy = as_rows(b, g->dy[0]);
    flip_a &= !swaps;
    if (g->wants[0]) {
        gg_value *rows = flip_a ? product(b, g->call, right, flip_b, dy, true)
                                : product(b, g->call, dy, false, right, !flip_b);
        gg_value *da = gg_reshape(b, rows, &a->shape);
        g->dx[0] = swaps ? gg_swap_axes(b, da, -1, -2) : da;
    }
    if (g->wants[1])
        g->dx[1] = flip_b ? product(b, g->call, dy, true, left, flip_a)
                          : product(b, g->call, left, !flip_a, dy, false);
    if (g->wants[2])
        g->dx[2] = gg_scale(b, gg_sum_to(b, g->dy[0], &g->x[2]->shape), gg_float(g->call, "beta"));
}

// A sum of products; a kernel may start its sum from C, so that C's size counts for every term.
static gg_status gemm_bound(const gg_call *call, gg_tensor **scale) {
    if (!gg_is_floating(call->out[0]->type))
        return GG_OK;
    const gg_tensor *magnitudes[3];
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_magnitudes(call->arena, call->in[k], &magnitudes[k]));
    double root = sqrt((double)depth_of(call) + 1);
    GG_TRY(multiply_add(call, magnitudes, fabs(gg_float(call, "alpha")),
                        root * fabs(gg_float(call, "beta")), scale[0]));
    for (int64_t i = 0; i < scale[0]->count; i++)
        scale[0]->real[i] =
            gg_finite_magnitude(scale[0]->real[i] + root * fabs(call->out[0]->real[i]));
    return GG_OK;
}

static gg_status gemm_terms(const gg_call *call, gg_terms *terms) {
    const gg_tensor *squares[3];
    for (int k = 0; k < 3; k++)
        GG_TRY(gg_squares(call->arena, call->in[k], &squares[k]));
    gg_tensor *sums;
    GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &call->out[0]->shape, &sums));
    double alpha = gg_float(call, "alpha"), beta = gg_float(call, "beta");
    *terms = (gg_terms){.count = depth_of(call) + 1,
                        .squares = sums->real,
                        .are_products = true,
                        .is_finished = call->in[2] || alpha != 1};
    if (call->in[2]) {
        gg_tensor *biases;
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &sums->shape, &biases));
        add_c(call->in[2], beta, biases);
        terms->biases = biases->real;
    }
    return multiply_add(call, squares, alpha * alpha, beta * beta, sums);
}

static void gemm_label(const gg_call *call, gg_axis_labels labels) {
    int last = call->out[0]->shape.rank - 1, flip_b = gg_int(call, "transB") != 0;
    gg_label_all_but(call, 0, labels);
    labels.in[0].of[last] = flips_a(call) ? last : GG_SUMMED_LABEL;
    labels.in[0].of[last - flips_a(call)] = GG_SUMMED_LABEL;
    labels.in[1].of[flip_b] = GG_SUMMED_LABEL;
    labels.in[1].of[!flip_b] = last + 1;
}

static void gemm_fuzz(gg_fuzz *f) {
    gg_fuzz_product p = gg_pick_gemm(f);
    if (f->version >= 29 && gg_pick_flag(f, "a stack")) {
        int64_t batch = gg_pick_size(f, "batch");
        p.a = GG_SHAPE(batch, p.a.dim[0], p.a.dim[1]);
        gg_fuzz_spend(f, (double)(batch * p.rows) * (double)(p.depth * p.columns));
    }
    gg_fuzz_tensor *a = gg_fuzz_input(f, "A", p.a, &gg_summed_values);
    gg_fuzz_tensor *b = gg_fuzz_input(f, "B", p.b, &gg_summed_values);
    if (gg_fuzz_attribute(f, "transA") == 0)
        gg_fuzz_factors(f, a, b);
    if (f->version < 11 || gg_fuzz_wants(f, "C"))
        gg_fuzz_input(f, "C", gg_pick_broadcast(f, "shape of C", p.y), &gg_moderate_values);
    if (!gg_is_real(f->type)) {
        gg_fuzz_omit(f, "alpha");
        gg_fuzz_omit(f, "beta");
    }
}

const gg_op gg_op_gemm = {
    .name = "Gemm",
    .versions = {1, 6, 7, 9, 11, 13, 29},
    .types = GG_NUMBERS,
    .inputs = {{"A", GG_T}, {"B", GG_T}, {"C", GG_T | GG_OPTIONAL}},
    .attributes = {{"alpha", GG_FLOAT, 1, .tries = "default|0.5|-2|0.001"},
                   {"beta", GG_FLOAT, 1, .tries = "default|0|0.5|-2"},
                   {"transA", GG_INT},
                   {"transB", GG_INT},
                   {"broadcast", GG_INT, .until = 7}},
    .shape = gemm_shape,
    .forward = gemm_forward,
    .gradient = gemm_gradient,
    .bound = gemm_bound,
    .terms = gemm_terms,
    .label = gemm_label,
    .fuzz = gemm_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS,
};
