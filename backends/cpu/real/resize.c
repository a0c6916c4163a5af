// Resize, nearest and linear, one axis after another. Coordinates are worked out in double.
#include "cpu/real/real.h"

enum { HALF_PIXEL, PYTORCH_HALF_PIXEL, HALF_PIXEL_SYMMETRIC, ALIGN_CORNERS, ASYMMETRIC };
enum { ROUND_PREFER_FLOOR, ROUND_PREFER_CEIL, FLOOR, CEIL };
enum { SCALES = 2, SIZES = 3 };

typedef struct {
    int64_t from, to;
    double extent; // the scale times `from`, of which `to` is the whole part
} resizing;

// An output element is (1 - weight) x[below] + weight x[below + 1].
typedef struct {
    int64_t below;
    number weights[2];
} sample;

static int transformation(const gg_backend_node *node) {
    return gg_cpu_choice(
        node, "coordinate_transformation_mode",
        "half_pixel pytorch_half_pixel half_pixel_symmetric align_corners asymmetric");
}

static int rounding(const gg_backend_node *node) {
    return gg_cpu_choice(node, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil");
}

static int interpolation(const gg_backend_node *node) {
    return gg_cpu_choice(node, "mode", "nearest linear");
}

static bool knows_modes(const gg_backend_node *node) {
    return transformation(node) >= 0 && rounding(node) >= 0 && interpolation(node) >= 0 &&
           gg_cpu_choice(node, "keep_aspect_ratio_policy", "stretch") == 0 &&
           !gg_backend_int(node, "antialias", 0);
}

static void read_resizings(gg_cpu_call *call, resizing *axes) {
    gg_cpu_shape shape = gg_cpu_input_shape(call, 0);
    for (int32_t axis = 0; axis < shape.rank; axis++)
        axes[axis] = (resizing){shape.size[axis], shape.size[axis], (double)shape.size[axis]};
    const gg_cpu_array *named = gg_cpu_integers(call, "axes", -1),
                       *sizes = gg_cpu_integers(call, NULL, SIZES);
    bool by_size = sizes && sizes->count > 0;
    const gg_cpu_array *given = by_size ? sizes : gg_cpu_input_as(call, SCALES, GG_TYPE_FLOAT32);
    gg_cpu_require(call, given->count == (named ? named->count : shape.rank),
                   "each axis needs one scale or size");
    for (int64_t i = 0; i < given->count; i++) {
        resizing *r = &axes[gg_cpu_axis(call, named ? ((int64_t *)named->data)[i] : i, shape.rank)];
        r->extent = by_size ? (double)((int64_t *)given->data)[i]
                            : (double)r->from * ((float *)given->data)[i];
        gg_cpu_require(call,
                       r->extent >= 0 && r->extent <= INT32_MAX && (r->from > 0 || r->extent == 0),
                       "%" PRId64 " elements cannot be resized to %g", r->from, r->extent);
        r->to = by_size ? (int64_t)r->extent : (int64_t)(float)r->extent;
        if (transformation(call->node) == ALIGN_CORNERS && (double)r->to != r->extent)
            gg_cpu_decline(call, "implementations differ on align_corners with a fractional size");
    }
}

// Each form divides last, so that a tie is found exactly.
static double coordinate(int mode, const resizing *r, double i) {
    double from = (double)r->from, to = (double)r->to;
    if (mode == ASYMMETRIC)
        return i * from / r->extent;
    if (r->to == 1 && (mode == ALIGN_CORNERS || mode == PYTORCH_HALF_PIXEL))
        return 0;
    if (mode == ALIGN_CORNERS)
        return i * (from - 1) / (to - 1);
    double shift = mode == HALF_PIXEL_SYMMETRIC ? (r->extent - to) / 2 : 0;
    return (i + 0.5 + shift) * from / r->extent - 0.5;
}

static double nearest(int mode, double at) {
    if (mode == FLOOR || mode == CEIL)
        return mode == FLOOR ? floor(at) : ceil(at);
    return mode == ROUND_PREFER_FLOOR ? ceil(at - 0.5) : floor(at + 0.5);
}

static const sample *find_samples(gg_cpu_call *call, const resizing *r) {
    sample *samples = gg_cpu_scratch(call, r->to, sizeof *samples);
    for (int64_t i = 0; i < r->to; i++) {
        double at = coordinate(transformation(call->node), r, (double)i);
        if (interpolation(call->node) == 0)
            at = nearest(rounding(call->node), at);
        at = fmin(fmax(at, 0.0), (double)r->from - 1);
        samples[i] =
            (sample){(int64_t)at, {(number)(floor(at) + 1 - at), (number)(at - floor(at))}};
    }
    return samples;
}

// Backward is the same sparse matrix, transposed.
static const gg_cpu_array *resize_axis(gg_cpu_call *call, const gg_cpu_array *x, int32_t axis,
                                       const resizing *r, bool back) {
    gg_cpu_shape shape = x->shape;
    shape.size[axis] = back ? r->from : r->to;
    const gg_cpu_array *y = gg_cpu_zero(gg_cpu_new(call, call->type, shape));
    const sample *samples = find_samples(call, r);
    int64_t rows = gg_cpu_span(&shape, 0, axis) * r->to,
            inner = gg_cpu_span(&shape, axis + 1, shape.rank);
    for (int64_t row = 0; row < rows; row++) {
        const sample *s = &samples[row % r->to];
        for (int side = 0; side < 2 && s->weights[side] != 0; side++) {
            int64_t source = row / r->to * r->from + s->below + side;
            const number *from = (number *)x->data + (back ? row : source) * inner;
            number *to = (number *)y->data + (back ? source : row) * inner;
            for (int64_t i = 0; i < inner; i++)
                to[i] += s->weights[side] * from[i];
        }
    }
    return y;
}

static const gg_cpu_array *resize(gg_cpu_call *call, const gg_cpu_array *x, bool back) {
    resizing axes[GG_CPU_MAX_RANK] = {0};
    read_resizings(call, axes);
    for (int32_t axis = 0; axis < x->shape.rank; axis++)
        if (axes[axis].extent != (double)axes[axis].from)
            x = resize_axis(call, x, axis, &axes[axis], back);
    return x;
}

static void resize_forward(gg_cpu_call *call) {
    const gg_cpu_array *y = resize(call, gg_cpu_input(call, 0), false);
    gg_cpu_copy(call, gg_cpu_result(call, 0, y->shape), y);
}

static void resize_backward(gg_cpu_call *call) {
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (dx)
        gg_cpu_copy(call, dx, resize(call, gg_cpu_cotangent(call, 0), true));
}

static bool has_fixed_grid(const gg_backend_node *node) {
    return !gg_cpu_wants_gradient(node, 1) && !gg_cpu_wants_gradient(node, SCALES);
}

// With two taps that are clamped to the edge, exclude_outside changes nothing.
const gg_cpu_op GG_TYPED(gg_cpu_resize_ops)[] = {
    {"Resize", 11, resize_forward, resize_backward,
     .attributes = "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside "
                   "extrapolation_value keep_aspect_ratio_policy mode nearest_mode",
     .accepts = knows_modes, .differentiates = has_fixed_grid},
    {0},
};
