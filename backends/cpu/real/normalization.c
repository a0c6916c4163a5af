// The normalisations: y = (x - mean) / sqrt(variance + epsilon) * scale + bias. They differ in
// the axes that a mean is taken over, and in the way that scale and bias broadcast.
#include "cpu/real/real.h"

// Of one lane; `forward` saves them. The mean is `mean + residue`: what is left after the first
// is taken away is averaged again, which keeps a large mean from swamping a small spread.
typedef struct {
    number mean, residue, variance, inverse_deviation;
} moments;

typedef struct {
    gg_cpu_shape shape; // that x is seen in
    gg_cpu_axes axes;
    gg_cpu_shape parameters[2]; // that scale and bias are seen in
    bool uncentred;             // the mean is taken to be 0
    bool fixed;                 // mean and variance are inputs 3 and 4
} layout;

typedef struct {
    layout (*of)(gg_cpu_call *call);
} normalization;

static layout trailing_layout(gg_cpu_call *call) {
    layout l = {gg_cpu_input_shape(call, 0)};
    int32_t axis = gg_cpu_axis(call, gg_backend_int(call->node, "axis", -1), l.shape.rank);
    l.axes = gg_cpu_axis_range(axis, l.shape.rank);
    for (int32_t i = 0; i < 2; i++)
        if (gg_backend_input(call->node, 1 + i))
            l.parameters[i] = gg_cpu_input_shape(call, 1 + i);
    return l;
}

static layout rms_layout(gg_cpu_call *call) {
    layout l = trailing_layout(call);
    l.uncentred = true;
    return l;
}

// x as [batch, group, channel of the group, position], normalised over the last two.
static layout channel_layout(gg_cpu_call *call, bool grouped) {
    gg_cpu_shape x = gg_cpu_input_shape(call, 0);
    int64_t channels = x.rank > 1 ? x.size[1] : 1;
    int64_t groups = grouped ? gg_backend_int(call->node, "num_groups", 0) : channels;
    gg_cpu_require(call, x.rank > 0 && (!grouped || (groups > 0 && channels % groups == 0)),
                   "%" PRId64 " channels cannot form %" PRId64 " groups", channels, groups);
    int64_t members = grouped ? channels / groups : 1;
    gg_cpu_shape parameter = {3, {groups, call->node->opset < 21 ? 1 : members, 1}};
    return (layout){{4, {x.size[0], groups, members, gg_cpu_span(&x, 2, x.rank)}},
                    gg_cpu_axis_range(2, 4),
                    {parameter, parameter}};
}

static layout group_layout(gg_cpu_call *call) {
    return channel_layout(call, true);
}

static layout instance_layout(gg_cpu_call *call) {
    return channel_layout(call, false);
}

static layout batch_layout(gg_cpu_call *call) {
    layout l = channel_layout(call, false);
    l.axes |= 1;
    l.fixed = !gg_backend_int(call->node, "training_mode", 0);
    return l;
}

static const number *lane_input(gg_cpu_call *call, int32_t index, int64_t lanes) {
    return gg_cpu_reshape(call, gg_cpu_input(call, index), (gg_cpu_shape){1, {lanes}})->data;
}

static const gg_cpu_array *parameter(gg_cpu_call *call, const layout *l, int32_t index) {
    return gg_cpu_reshape(call, gg_cpu_input(call, index), l->parameters[index - 1]);
}

static moments measure(const number *x, int64_t length, bool uncentred, number *centred) {
    moments m = {uncentred ? 0 : gg_cpu_sum(x, length) / (number)length};
    for (int64_t i = 0; i < length; i++)
        centred[i] = x[i] - m.mean;
    m.residue = uncentred ? 0 : gg_cpu_sum(centred, length) / (number)length;
    for (int64_t i = 0; i < length; i++)
        centred[i] -= m.residue;
    m.variance = gg_cpu_dot(centred, centred, length) / (number)length;
    return m;
}

static const moments *find_moments(gg_cpu_call *call, const layout *l, const gg_cpu_lanes *x) {
    moments *m = gg_cpu_save(call, x->count, sizeof *m);
    number epsilon = gg_backend_float(call->node, "epsilon", 1e-5F);
    number *centred = gg_cpu_scratch(call, x->length, sizeof *centred);
    const number *means = l->fixed ? lane_input(call, 3, x->count) : NULL;
    const number *variances = l->fixed ? lane_input(call, 4, x->count) : NULL;
    for (int64_t i = 0; i < x->count; i++) {
        m[i] = l->fixed
                   ? (moments){means[i], 0, variances[i]}
                   : measure((number *)x->data + i * x->length, x->length, l->uncentred, centred);
        m[i].inverse_deviation = 1 / sqrt(m[i].variance + epsilon);
    }
    return m;
}

static void standardize(gg_cpu_call *call, const gg_cpu_array *z, gg_cpu_axes axes,
                        const gg_cpu_lanes *x, const moments *m) {
    gg_cpu_lanes out = gg_cpu_write_lanes(call, z, axes);
    for (int64_t lane = 0; lane < x->count; lane++)
        for (int64_t i = lane * x->length; i < (lane + 1) * x->length; i++)
            ((number *)out.data)[i] = (((number *)x->data)[i] - m[lane].mean - m[lane].residue) *
                                      m[lane].inverse_deviation;
    gg_cpu_flush_lanes(call, &out);
}

static const moments *normalize(gg_cpu_call *call, const layout *l) {
    const gg_cpu_array *x = gg_cpu_input(call, 0);
    const gg_cpu_array *y = gg_cpu_reshape(call, gg_cpu_result(call, 0, x->shape), l->shape);
    gg_cpu_lanes lanes = gg_cpu_read_lanes(call, gg_cpu_reshape(call, x, l->shape), l->axes);
    const moments *m = find_moments(call, l, &lanes);
    standardize(call, y, l->axes, &lanes, m);
    gg_cpu_map(call, y, gg_cpu_times, y, parameter(call, l, 1));
    if (gg_backend_input(call->node, 2))
        gg_cpu_map(call, y, gg_cpu_plus, y, parameter(call, l, 2));
    return m;
}

static void normalization_forward(gg_cpu_call *call) {
    layout l = ((const normalization *)call->op->detail)->of(call);
    normalize(call, &l);
}

static void layer_forward(gg_cpu_call *call) {
    layout l = trailing_layout(call);
    const moments *m = normalize(call, &l);
    const gg_cpu_array *mean = gg_cpu_result(call, 1, gg_cpu_collapse(&l.shape, l.axes));
    number *inverse_deviation = gg_cpu_result(call, 2, mean->shape)->data;
    for (int64_t i = 0; i < mean->count; i++) {
        ((number *)mean->data)[i] = m[i].mean;
        inverse_deviation[i] = m[i].inverse_deviation;
    }
}

static void batch_forward(gg_cpu_call *call) {
    layout l = batch_layout(call);
    const moments *m = normalize(call, &l);
    number momentum = gg_backend_float(call->node, "momentum", 0.9F);
    int64_t channels = l.shape.size[1];
    for (int32_t output = 1; output <= 2 && !l.fixed; output++) {
        const number *before = lane_input(call, 2 + output, channels);
        number *running = gg_cpu_result(call, output, (gg_cpu_shape){1, {channels}})->data;
        for (int64_t i = 0; i < channels; i++)
            running[i] =
                before[i] * momentum + (output == 1 ? m[i].mean : m[i].variance) * (1 - momentum);
    }
}

// The cotangents of a lane's mean, inverse deviation and variance, from the outputs after y.
static moments *statistic_cotangents(gg_cpu_call *call, int64_t lanes) {
    moments *d = gg_cpu_scratch(call, lanes, sizeof *d);
    memset(d, 0, (size_t)lanes * sizeof *d);
    bool running = gg_backend_input(call->node, 3);
    number share = running ? 1 - (number)gg_backend_float(call->node, "momentum", 0.9F) : 1;
    for (int32_t output = 1; output <= 2; output++) {
        const number *given =
            gg_cpu_has_cotangent(call, output) ? gg_cpu_cotangent(call, output)->data : NULL;
        for (int64_t i = 0; given && i < lanes; i++)
            *(output == 1 ? &d[i].mean
              : running   ? &d[i].variance
                          : &d[i].inverse_deviation) = share * given[i];
    }
    return d;
}

// With z the standardized x and r its inverse deviation, dx = r (dz - mean(dz) - z mean(dz z)).
// The means drop out where the statistics are fixed.
static void input_gradient(gg_cpu_call *call, const layout *l, const gg_cpu_array *dx,
                           const gg_cpu_lanes *z, const gg_cpu_lanes *dz) {
    const moments *m = gg_cpu_saved(call), *d = statistic_cotangents(call, z->count);
    gg_cpu_lanes out = gg_cpu_write_lanes(call, gg_cpu_reshape(call, dx, l->shape), l->axes);
    int64_t length = z->length;
    for (int64_t lane = 0; lane < z->count; lane++) {
        const number *v = (number *)z->data + lane * length,
                     *dv = (number *)dz->data + lane * length;
        number r = m[lane].inverse_deviation, *to = (number *)out.data + lane * length;
        number shift = l->uncentred ? 0 : gg_cpu_sum(dv, length) / (number)length;
        number slope = (gg_cpu_dot(dv, v, length) + d[lane].inverse_deviation * r) / (number)length;
        if (d[lane].variance != 0)
            slope -= 2 * d[lane].variance / (r * r * (number)length);
        for (int64_t i = 0; i < length; i++)
            to[i] = l->fixed ? r * dv[i]
                             : r * (dv[i] - shift - v[i] * slope) + d[lane].mean / (number)length;
    }
    gg_cpu_flush_lanes(call, &out);
}

// Of BatchNormalization's inputs 3 and 4. If fixed: dmean = -r sum(dz), dvariance = -r^2 sum(dz z)
// / 2.
static void statistic_gradient(gg_cpu_call *call, const layout *l, int32_t input,
                               const gg_cpu_lanes *z, const gg_cpu_lanes *dz) {
    gg_cpu_array *gradient = gg_cpu_zero(gg_cpu_gradient(call, input));
    if (gradient && !l->fixed && gg_cpu_has_cotangent(call, input - 2))
        gg_cpu_map(call, gradient, gg_cpu_times, gg_cpu_cotangent(call, input - 2),
                   gg_cpu_scalar(call, gg_backend_float(call->node, "momentum", 0.9F)));
    const moments *m = gg_cpu_saved(call);
    for (int64_t lane = 0; gradient && l->fixed && lane < z->count; lane++) {
        const number *v = (number *)z->data + lane * z->length,
                     *dv = (number *)dz->data + lane * z->length;
        number r = m[lane].inverse_deviation;
        ((number *)gradient->data)[lane] =
            input == 3 ? -r * gg_cpu_sum(dv, z->length) : -r * r * gg_cpu_dot(dv, v, z->length) / 2;
    }
}

static void normalization_backward(gg_cpu_call *call) {
    layout l = ((const normalization *)call->op->detail)->of(call);
    const gg_cpu_array *dy = gg_cpu_reshape(call, gg_cpu_cotangent(call, 0), l.shape),
                       *z = gg_cpu_like(call, dy);
    gg_cpu_lanes x =
        gg_cpu_read_lanes(call, gg_cpu_reshape(call, gg_cpu_input(call, 0), l.shape), l.axes);
    standardize(call, z, l.axes, &x, gg_cpu_saved(call));
    const gg_cpu_array *dscale = gg_cpu_gradient(call, 1), *dbias = gg_cpu_gradient(call, 2);
    if (dscale)
        gg_cpu_sum_to(call, gg_cpu_reshape(call, dscale, l.parameters[0]),
                      gg_cpu_combine(call, gg_cpu_times, dy, z));
    if (dbias)
        gg_cpu_sum_to(call, gg_cpu_reshape(call, dbias, l.parameters[1]), dy);
    gg_cpu_lanes values = gg_cpu_read_lanes(call, z, l.axes);
    gg_cpu_lanes dz = gg_cpu_read_lanes(
        call, gg_cpu_combine(call, gg_cpu_times, dy, parameter(call, &l, 1)), l.axes);
    const gg_cpu_array *dx = gg_cpu_gradient(call, 0);
    if (dx)
        input_gradient(call, &l, dx, &values, &dz);
    statistic_gradient(call, &l, 3, &values, &dz);
    statistic_gradient(call, &l, 4, &values, &dz);
}

// Before opset 14, further outputs mean a training mode that has other outputs.
static bool has_modern_outputs(const gg_backend_node *node) {
    return node->output_count == 1 || gg_backend_int(node, "training_mode", 0);
}

enum { BUFFERS = GG_BACKEND_IN_PLACE_BACKWARD };

const gg_cpu_op GG_TYPED(gg_cpu_normalization_ops)[] = {
    {"LayerNormalization", 17, layer_forward, normalization_backward,
     &(normalization){trailing_layout}, BUFFERS, "axis epsilon stash_type"},
    {"RMSNormalization", 23, normalization_forward, normalization_backward,
     &(normalization){rms_layout}, BUFFERS, "axis epsilon stash_type"},
    {"GroupNormalization", 18, normalization_forward, normalization_backward,
     &(normalization){group_layout}, BUFFERS, "num_groups epsilon stash_type"},
    {"InstanceNormalization", 6, normalization_forward, normalization_backward,
     &(normalization){instance_layout}, BUFFERS, "epsilon"},
    {"BatchNormalization", 7, batch_forward, normalization_backward, &(normalization){batch_layout},
     BUFFERS, "epsilon momentum training_mode", .accepts = has_modern_outputs},
    {0},
};
