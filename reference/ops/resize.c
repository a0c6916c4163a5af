// Resize and its forerunner Upsample: interpolation along one axis after another.
#include "reference/kit.h"
#include "reference/narrow.h"
#include "reference/resampling.h"

// In the order of gg_transformation and gg_nearest_mode.
static const char *const transformations[] = {
    "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
    "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"};
static const char *const nearest_modes[] = {"round_prefer_floor", "round_prefer_ceil", "floor",
                                            "ceil"};

typedef struct {
    gg_resampling along[GG_MAX_RANK];
    int axes[GG_MAX_RANK], axis_count; // that roi, scales and sizes refer to
} resize_plan;

static int choice_of(const gg_call *call, const char *name, const char *const *choices) {
    int choice = 0;
    while (!gg_is(call, name, choices[choice]))
        choice++;
    return choice;
}

// Upsample, and Resize at opset 10: the coordinates are asymmetric.
static bool is_legacy(const gg_call *call) {
    return call->version < 11;
}

static gg_status start_plan(gg_call *call) {
    const gg_shape *x = &call->in[0]->shape;
    resize_plan *plan = GG_PLAN(call, resize_plan);
    gg_resampling r = {.over = 1,
                       .under = 1,
                       .end = 1,
                       .transformation = GG_ASYMMETRIC,
                       .filter = {gg_interpolation_of(call), gg_float(call, "cubic_coeff_a")},
                       .nearest = GG_FLOOR,
                       .antialias = gg_int(call, "antialias"),
                       .exclude_outside = gg_int(call, "exclude_outside")};
    if (!is_legacy(call)) {
        r.transformation =
            (gg_transformation)choice_of(call, "coordinate_transformation_mode", transformations);
        r.nearest = (gg_nearest_mode)choice_of(call, "nearest_mode", nearest_modes);
    }
    GG_REQUIRE(call->in[0]->type != GG_BOOL || r.filter.mode == GG_NEAREST,
               "booleans cannot be interpolated in mode '%s'", gg_text(call, "mode"));
    gg_ints axes = gg_int_list(call, "axes");
    unsigned mask;
    GG_TRY(gg_axes(axes, x->rank, &mask));
    plan->axis_count = axes.count ? (int)axes.count : x->rank;
    for (int i = 0; i < plan->axis_count; i++)
        GG_TRY(gg_axis(axes.count ? axes.at[i] : i, x->rank, &plan->axes[i]));
    for (int axis = 0; axis < x->rank; axis++) {
        r.from = r.to = x->dim[axis];
        plan->along[axis] = r;
    }
    return GG_OK;
}

static gg_status check_count(const char *name, int64_t count, int64_t needed) {
    GG_REQUIRE(count == needed, "%s has %" PRId64 " values, but needs %" PRId64, name, count,
               needed);
    return GG_OK;
}

static gg_status read_crop(resize_plan *plan, const gg_tensor *roi) {
    if (!plan->axis_count || plan->along[0].transformation != GG_TF_CROP_AND_RESIZE)
        return GG_OK;
    GG_TRY(check_count("roi", roi ? roi->count : 0, 2 * (int64_t)plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->start = roi->real[i];
        r->end = roi->real[plan->axis_count + i];
        GG_REQUIRE(fabs(r->start) <= FLT_MAX && fabs(r->end) <= FLT_MAX,
                   "roi goes from %g to %g, but must be finite", r->start, r->end);
    }
    return GG_OK;
}

// The size is computed in float32, in which 10 * 0.7f is 7. At opset 10 the nearest cell of a
// smaller image is the next one up, as ONNX's tests of that time had it.
static gg_status read_scales(const gg_call *call, const double *scales, int64_t count) {
    resize_plan *plan = call->plan;
    GG_TRY(check_count("scales", count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->over = gg_round(GG_FLOAT32, scales[i]);
        GG_REQUIRE(r->over > 0 && isfinite(r->over),
                   "a scale is %g, but must be positive and finite", r->over);
        double cropped =
            gg_round(GG_FLOAT32, (double)r->from * gg_round(GG_FLOAT32, r->end - r->start));
        if (!gg_resampling_is_identity(r))
            r->to = gg_saturate(GG_INT64, floor(gg_round(GG_FLOAT32, cropped * r->over)));
        if (is_legacy(call) && r->over < 1)
            r->nearest = GG_CEIL;
    }
    return GG_OK;
}

// All the listed axes take the smallest of their scales, or the largest.
static void keep_aspect_ratio(resize_plan *plan, bool smallest) {
    gg_resampling common = plan->along[plan->axes[0]];
    for (int i = 1; i < plan->axis_count; i++) {
        const gg_resampling *r = &plan->along[plan->axes[i]];
        if ((r->over / r->under < common.over / common.under) == smallest)
            common = *r;
    }
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->over = common.over;
        r->under = common.under;
        r->to = gg_saturate(GG_INT64, floor((double)r->from * r->over / r->under + 0.5));
    }
}

static gg_status read_sizes(const gg_call *call, const gg_tensor *sizes) {
    resize_plan *plan = call->plan;
    GG_TRY(check_count("sizes", sizes->count, plan->axis_count));
    for (int i = 0; i < plan->axis_count; i++) {
        gg_resampling *r = &plan->along[plan->axes[i]];
        r->to = sizes->integer[i];
        GG_REQUIRE(r->to >= 0 && (r->from || !r->to),
                   "an axis of %" PRId64 " cannot be resized to %" PRId64, r->from, r->to);
        if (r->from) {
            r->over = (double)r->to;
            r->under = (double)r->from;
        }
    }
    if (gg_starts_with(gg_text(call, "keep_aspect_ratio_policy"), "not_"))
        keep_aspect_ratio(plan, gg_is(call, "keep_aspect_ratio_policy", "not_larger"));
    return GG_OK;
}

static gg_status set_resized_output(gg_call *call) {
    gg_shape y = call->in[0]->shape;
    for (int axis = 0; axis < y.rank; axis++)
        y.dim[axis] = ((const resize_plan *)call->plan)->along[axis].to;
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

static gg_status resize_shape(gg_call *call) {
    const gg_tensor *scales = call->in[is_legacy(call) ? 1 : 2], *sizes = call->in[3];
    bool scaled = scales && scales->count, sized = sizes && sizes->count;
    GG_REQUIRE(scaled != sized, "it needs exactly one of scales and sizes");
    GG_TRY(start_plan(call));
    GG_TRY(read_crop(call->plan, call->in[1]));
    GG_TRY(scaled ? read_scales(call, scales->real, scales->count) : read_sizes(call, sizes));
    return set_resized_output(call);
}

// One pass of the tensor through the matrix of an axis, as [outer, cells, inner].
typedef struct {
    gg_sparse_matrix matrix;
    int64_t outer, from, inner;
    gg_shape result;
} pass;

static gg_status start_pass(const gg_call *call, const gg_shape *x, int axis, pass *p) {
    const gg_resampling *r = &((const resize_plan *)call->plan)->along[axis];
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
    return !gg_resampling_is_identity(&((const resize_plan *)call->plan)->along[axis]);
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

static gg_status resize_bound(const gg_call *call, gg_tensor **scale) {
    if (!is_nearest(call))
        GG_TRY(interpolation_bound(call, scale[0]));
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
    const resize_plan *plan = g->call->plan;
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

// The axes of a legacy node that round one way.
static gg_value *emit_legacy(gg_builder *b, const gg_call *call, gg_value *x,
                             gg_nearest_mode nearest) {
    const resize_plan *plan = call->plan;
    gg_tensor *scales;
    gg_status status =
        gg_tensor_create_in(b->arena, GG_FLOAT32, &GG_SHAPE(plan->axis_count), &scales);
    if (status != GG_OK)
        return gg_builder_fail(b, status);
    bool any = false;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        scales->real[axis] = plan->along[axis].nearest == nearest ? plan->along[axis].over : 1;
        any |= scales->real[axis] != 1;
    }
    return !any ? x
                : gg_emit(b, "Resize", GG_IN(x, NULL, gg_constant(b, scales)),
                          GG_WITH(GG_A_TEXT("mode", is_nearest(call) ? "nearest" : "linear"),
                                  GG_A_TEXT("coordinate_transformation_mode", "asymmetric"),
                                  GG_A_TEXT("nearest_mode", nearest_modes[nearest])));
}

static gg_status resize_upgrade(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    if (is_legacy(call)) {
        e->y[0] = emit_legacy(b, call, emit_legacy(b, call, e->x[0], GG_CEIL), GG_FLOOR);
        return GG_OK;
    }
    if (gg_is(call, "coordinate_transformation_mode", "tf_half_pixel_for_nn"))
        return GG_FAIL(GG_UNSUPPORTED, "tf_half_pixel_for_nn has no equivalent after opset 12");
    gg_value *inputs[4];
    for (int k = 0; k < GG_COUNT(inputs); k++)
        inputs[k] = k == 0 || (call->in[k] && call->in[k]->count) ? e->x[k] : NULL;
    e->y[0] = gg_emit(b, "Resize", (gg_values){inputs, GG_COUNT(inputs)},
                      (gg_attributes){call->node->attributes, call->node->attribute_count});
    return GG_OK;
}

#define GEOMETRY (GG_SINGLE | GG_SHAPING | GG_NO_GRADIENT)
#define TRANSFORMATIONS "half_pixel|pytorch_half_pixel|align_corners|asymmetric|tf_crop_and_resize"
#define RESIZE_FAMILY                                                                              \
    .types = GG_NUMBERS | GG_BOOLEANS, .forward = resize_forward, .gradient = resize_gradient,     \
    .bound = resize_bound, .upgrade = resize_upgrade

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
    .shape = resize_shape,
    RESIZE_FAMILY,
};

static gg_status upsample_shape(gg_call *call) {
    const gg_attribute *listed = gg_node_attribute(call->node, "scales");
    double scales[GG_MAX_RANK] = {1, 1, gg_float(call, "height_scale"),
                                  gg_float(call, "width_scale")};
    int64_t count = listed ? listed->count : call->in[1] ? call->in[1]->count : 4;
    for (int64_t i = 0; i < MIN(count, GG_MAX_RANK); i++) {
        scales[i] = listed ? listed->floats[i] : call->in[1] ? call->in[1]->real[i] : scales[i];
        GG_REQUIRE(scales[i] >= 1, "a scale is %g, but must be 1 or more", scales[i]);
    }
    GG_TRY(start_plan(call));
    GG_TRY(read_scales(call, scales, count));
    return set_resized_output(call);
}

const gg_op gg_op_upsample = {
    .name = "Upsample",
    .versions = {1, 7, 9, 10},
    .inputs = {{"X", GG_T}, {"scales", GEOMETRY, .since = 9}},
    .attributes = {{"mode", GG_TEXT, .choices = "nearest|bilinear", .until = 7},
                   {"mode", GG_TEXT, .choices = "nearest|linear", .since = 7},
                   {"height_scale", GG_FLOAT, .required = true, .until = 7},
                   {"width_scale", GG_FLOAT, .required = true, .until = 7},
                   {"scales", GG_FLOAT_LIST, .required = true, .since = 7, .until = 9}},
    .shape = upsample_shape,
    RESIZE_FAMILY,
};
