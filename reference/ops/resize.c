// Resize and its forerunner Upsample: interpolation along one axis after another.
#include "reference/kit.h"
#include "reference/narrow.h"
#include "reference/resize_plan.h"

// One pass of the tensor through the matrix of an axis, as [outer, cells, inner].
typedef struct {
    gg_sparse_matrix matrix;
    int64_t outer, from, inner;
    gg_shape result;
} pass;

static gg_status start_pass(const gg_call *call, const gg_shape *x, int axis, pass *p) {
    const gg_resampling *r = &((const gg_resize_plan *)call->plan)->along[axis];
    *p = (pass){.outer = gg_shape_span(x, 0, axis),
                .from = r->from,
                .inner = gg_shape_span(x, axis + 1, x->rank),
                .result = *x};
    p->result.dim[axis] = r->to;
    return gg_resampling_matrix(call->arena, r, &p->matrix);
}

// y += M x, for the matrix with these entries.
static void multiply(const pass *p, const gg_tensor *entries, const gg_tensor *x, gg_tensor *y) {
    const gg_sparse_matrix *m = &p->matrix;
    double *to = y->real;
    for (int64_t o = 0; o < p->outer; o++)
        for (int64_t j = 0; j < m->rows; j++, to += p->inner)
            for (int64_t t = j * m->width; t < (j + 1) * m->width; t++) {
                const double *from = x->real + (o * p->from + m->columns->integer[t]) * p->inner;
                double entry = entries->real[t];
                for (int64_t i = 0; entry != 0 && i < p->inner; i++)
                    to[i] += entry * from[i];
            }
}

static void copy_nearest(const pass *p, const gg_tensor *x, gg_tensor *y) {
    gg_element *to = y->elements;
    for (int64_t o = 0; o < p->outer; o++)
        for (int64_t j = 0; j < p->matrix.rows; j++, to += p->inner)
            memcpy(to, x->elements + (o * p->from + p->matrix.columns->integer[j]) * p->inner,
                   (size_t)p->inner * sizeof *to);
}

static bool is_nearest(const gg_call *call) {
    return gg_interpolation_of(call) == GG_NEAREST;
}

static bool is_resized(const gg_call *call, int axis) {
    return !gg_resampling_is_identity(&((const gg_resize_plan *)call->plan)->along[axis]);
}

// Fills each element whose row along some axis has this state.
static gg_status fill_rows(const gg_call *call, int64_t state, gg_element fill, gg_tensor *y) {
    for (int axis = 0; axis < y->shape.rank; axis++) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        GG_TRY(start_pass(call, &y->shape, axis, &p));
        for (int64_t j = 0; j < p.matrix.rows; j++)
            for (int64_t o = 0; p.matrix.state[j] & state && o < p.outer; o++)
                for (int64_t i = 0; i < p.inner; i++)
                    y->elements[(o * p.matrix.rows + j) * p.inner + i] = fill;
    }
    return GG_OK;
}

static gg_status input_as_doubles(const gg_call *call, const gg_tensor **x) {
    *x = call->in[0];
    if (gg_is_floating((*x)->type))
        return GG_OK;
    gg_tensor *converted;
    GG_TRY(gg_tensor_convert(call->in[0], GG_FLOAT64, &converted));
    *x = gg_tensor_keep(call->arena, converted);
    return GG_OK;
}

static gg_element element_of(gg_dtype type, double x) {
    if (gg_is_floating(type))
        return (gg_element){.real = x};
    return (gg_element){.integer = type == GG_BOOL ? x != 0 : gg_saturate(type, gg_round_even(x))};
}

static gg_status resize_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    bool nearest = is_nearest(call);
    if (!nearest)
        GG_TRY(input_as_doubles(call, &x));
    for (int axis = x->shape.rank - 1; axis >= 0; axis--) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        gg_tensor *next;
        GG_TRY(start_pass(call, &x->shape, axis, &p));
        GG_TRY(gg_tensor_create_in(call->arena, x->type, &p.result, &next));
        if (nearest)
            copy_nearest(&p, x, next);
        else
            multiply(&p, p.matrix.weights, x, next);
        x = next;
    }
    for (int64_t i = 0; i < y->count; i++)
        y->elements[i] = x->type == y->type ? x->elements[i] : element_of(y->type, x->real[i]);
    return fill_rows(call, GG_ROW_OUTSIDE,
                     element_of(y->type, gg_float(call, "extrapolation_value")), y);
}

// Each pass takes the sizes S = |x| to |W| S, and the errors E to |W| E + errors S.
static gg_status interpolation_bound(const gg_call *call, gg_tensor *scale) {
    const gg_tensor *sizes, *errors = NULL, *y = call->out[0];
    GG_TRY(input_as_doubles(call, &sizes));
    GG_TRY(gg_magnitudes(call->arena, sizes, &sizes));
    for (int axis = y->shape.rank - 1; axis >= 0; axis--) {
        if (!is_resized(call, axis))
            continue;
        pass p;
        const gg_tensor *weights;
        gg_tensor *next_sizes, *next_errors;
        GG_TRY(start_pass(call, &sizes->shape, axis, &p));
        GG_TRY(gg_magnitudes(call->arena, p.matrix.weights, &weights));
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &p.result, &next_sizes));
        GG_TRY(gg_tensor_create_in(call->arena, GG_FLOAT64, &p.result, &next_errors));
        multiply(&p, weights, sizes, next_sizes);
        multiply(&p, p.matrix.errors, sizes, next_errors);
        if (errors)
            multiply(&p, weights, errors, next_errors);
        sizes = next_sizes;
        errors = next_errors;
    }
    for (int64_t i = 0; errors && i < y->count; i++)
        scale->real[i] = gg_interpolation_scale(y->type, gg_tensor_at(y, i), errors->real[i]);
    return GG_OK;
}

// Where a coordinate is within rounding of a tie, either neighbour is a valid nearest cell.
typedef struct {
    gg_sparse_matrix along[GG_MAX_RANK];
    int tied_axes;
    gg_place *places; // that one element of the output may read, the reference's own first
} rivals;

static gg_status find_rivals(const gg_call *call, rivals *r) {
    const gg_resize_plan *plan = call->plan;
    *r = (rivals){0};
    for (int axis = 0; is_nearest(call) && call->out[0]->count && axis < call->out[0]->shape.rank;
         axis++) {
        gg_sparse_matrix *m = &r->along[axis];
        GG_TRY(gg_resampling_matrix(call->arena, &plan->along[axis], m));
        r->tied_axes +=
            memcmp(m->rival, m->columns->integer, (size_t)m->rows * sizeof *m->rival) != 0;
    }
    r->places = GG_NEW(call->arena, gg_place, 1 << r->tied_axes);
    return GG_OK;
}

static int64_t list_rivals(const gg_call *call, const rivals *r, int64_t position) {
    gg_shape at = gg_shape_locate(&call->out[0]->shape, position);
    int64_t count = 1;
    r->places[0].position = 0;
    for (int axis = 0; axis < at.rank; axis++) {
        const gg_sparse_matrix *m = &r->along[axis];
        int64_t j = at.dim[axis], cell = m->columns->integer[j], shift = m->rival[j] - cell;
        if (m->state[j] & GG_ROW_OUTSIDE)
            return 0;
        for (int64_t i = 0; i < count; i++) {
            r->places[i].position = r->places[i].position * call->in[0]->shape.dim[axis] + cell;
            if (shift)
                r->places[count + i].position = r->places[i].position + shift;
        }
        count *= shift ? 2 : 1;
    }
    return count;
}

static gg_status nearest_bound(const gg_call *call, gg_tensor *scale) {
    const gg_tensor *x = call->in[0], *y = call->out[0];
    rivals r;
    GG_TRY(find_rivals(call, &r));
    for (int64_t i = 0; r.tied_axes && i < y->count; i++)
        for (int64_t k = list_rivals(call, &r, i) - 1; k > 0; k--)
            scale->real[i] =
                fmax(scale->real[i], gg_scale_admitting(y, i, x, r.places[k].position));
    return GG_OK;
}

// No floating input moves across such a tie, or across the rounding of an interpolated integer, but
// the reference has to follow the backend's choice.
static double resize_margin(const gg_call *call) {
    if (!is_nearest(call) && !gg_is_floating(call->in[0]->type))
        return DBL_MAX;
    rivals r;
    return find_rivals(call, &r) == GG_OK && r.tied_axes ? DBL_MAX : INFINITY;
}

static void resize_subgradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks) {
    rivals r;
    if (find_rivals(call, &r) != GG_OK)
        return;
    for (int64_t i = 0; r.tied_axes && i < dy[0]->count; i++)
        gg_tie(kinks, r.places, list_rivals(call, &r, i), dy[0]->real[i], GG_TO_THE_FIRST);
}

static gg_status resize_bound(const gg_call *call, gg_tensor **scale) {
    GG_TRY((is_nearest(call) ? nearest_bound : interpolation_bound)(call, scale[0]));
    return fill_rows(call, GG_ROW_OPEN, (gg_element){.real = INFINITY}, scale[0]);
}

// Each cell gathers the cotangents of the outputs that read it.
static gg_value *emit_adjoint(gg_builder *b, const gg_resampling *r, gg_value *dy, int axis) {
    gg_sparse_matrix m;
    gg_status status =
        b->status == GG_OK ? gg_resampling_adjoint(b->arena, r, dy->type, &m) : b->status;
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    gg_shape result = dy->shape;
    result.dim[axis] = r->from;
    gg_shape flat = GG_SHAPE(gg_shape_span(&result, 0, axis), r->to,
                             gg_shape_span(&result, axis + 1, result.rank));
    gg_value *read =
        gg_emit(b, "Gather", GG_IN(gg_reshape(b, dy, &flat), gg_constant(b, m.columns)),
                GG_WITH(GG_AN_INT("axis", 1)));
    gg_value *weights = gg_reshape(b, gg_constant(b, m.weights), &GG_SHAPE(m.rows, m.width, 1));
    return gg_reshape(b, gg_reduce(b, "ReduceSum", gg_mul(b, read, weights), 1U << 2), &result);
}

static void resize_gradient(gg_builder *b, gg_backward *g) {
    const gg_resize_plan *plan = g->call->plan;
    if (!g->call->out[0]->count) {
        g->dx[0] = gg_zeros_like(b, g->x[0]);
        return;
    }
    gg_value *dx = gg_widen(b, g->dy[0]);
    for (int axis = 0; axis < g->x[0]->shape.rank; axis++)
        if (is_resized(g->call, axis))
            dx = emit_adjoint(b, &plan->along[axis], dx, axis);
    gg_set_gradient(b, g, 0, dx);
}

#define GEOMETRY (GG_SINGLE | GG_SHAPING | GG_NO_GRADIENT)
#define TRANSFORMATIONS "half_pixel|pytorch_half_pixel|align_corners|asymmetric|tf_crop_and_resize"
#define RESIZE_FAMILY                                                                              \
    .types = GG_NUMBERS | GG_BOOLEANS, .forward = resize_forward, .gradient = resize_gradient,     \
    .bound = resize_bound, .margin = resize_margin, .subgradients = resize_subgradients,           \
    .upgrade = gg_resize_upgrade

const gg_op gg_op_resize = {
    .name = "Resize",
    .versions = {10, 11, 13, 18, 19},
    .inputs = {{"X", GG_T},
               {"roi", GEOMETRY | GG_OPTIONAL, .since = 11},
               {"scales", GEOMETRY | GG_OPTIONAL},
               {"sizes", GG_INDEX | GG_SHAPING | GG_OPTIONAL, .since = 11}},
    .attributes = {{"mode", GG_TEXT, .choices = "nearest|linear", .until = 11},
                   {"mode", GG_TEXT, .choices = "nearest|linear|cubic", .since = 11},
                   {"coordinate_transformation_mode", GG_TEXT,
                    .choices = TRANSFORMATIONS "|tf_half_pixel_for_nn", .since = 11, .until = 13},
                   {"coordinate_transformation_mode", GG_TEXT, .choices = TRANSFORMATIONS,
                    .since = 13, .until = 19},
                   {"coordinate_transformation_mode", GG_TEXT,
                    .choices = TRANSFORMATIONS "|half_pixel_symmetric", .since = 19},
                   {"nearest_mode", GG_TEXT,
                    .choices = "round_prefer_floor|round_prefer_ceil|floor|ceil", .since = 11},
                   {"cubic_coeff_a", GG_FLOAT, -0.75, .since = 11},
                   {"exclude_outside", GG_INT, .since = 11},
                   {"extrapolation_value", GG_FLOAT, .since = 11},
                   {"antialias", GG_INT, .since = 18},
                   {"axes", GG_INT_LIST, .since = 18},
                   {"keep_aspect_ratio_policy", GG_TEXT,
                    .choices = "stretch|not_larger|not_smaller", .since = 18}},
    .shape = gg_resize_shape,
    RESIZE_FAMILY,
};

const gg_op gg_op_upsample = {
    .name = "Upsample",
    .versions = {1, 7, 9, 10},
    .inputs = {{"X", GG_T}, {"scales", GEOMETRY, .since = 9}},
    .attributes = {{"mode", GG_TEXT, .choices = "nearest|bilinear", .until = 7},
                   {"mode", GG_TEXT, .choices = "nearest|linear", .since = 7},
                   {"height_scale", GG_FLOAT, .required = true, .until = 7},
                   {"width_scale", GG_FLOAT, .required = true, .until = 7},
                   {"scales", GG_FLOAT_LIST, .required = true, .since = 7, .until = 9}},
    .shape = gg_upsample_shape,
    RESIZE_FAMILY,
};
