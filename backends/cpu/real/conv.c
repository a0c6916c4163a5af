// Conv and ConvTranspose, as matrix products with an image unfolded into columns.
//
// Conv takes images to features, and ConvTranspose features to images, so each is the other's
// input gradient. For both the weights are [feature, image channel of its group, taps].
#include "cpu/real/real.h"
#include "cpu/window.h"

typedef struct {
    gg_cpu_window window;
    int64_t batch, channels;
    gg_cpu_shape images, features;
    const gg_cpu_array *weights; // [group, feature, channel and tap]
    gg_cpu_array *columns;       // [group, channel and tap, position], of one image
} convolution;

static bool is_transposed(const gg_cpu_call *call) {
    return *(const bool *)call->op->detail;
}

static convolution read_convolution(gg_cpu_call *call) {
    convolution c = {is_transposed(call) ? gg_cpu_slide_transposed(call) : gg_cpu_slide(call)};
    gg_cpu_shape x = gg_cpu_input_shape(call, 0);
    const gg_cpu_array *w = gg_cpu_input(call, 1);
    int64_t groups = gg_backend_int(call->node, "group", 1), features = w->shape.size[0];
    gg_cpu_require(call, groups > 0 && groups <= INT32_MAX && features % groups == 0,
                   "%" PRId64 " filters cannot form %" PRId64 " groups", features, groups);
    c.batch = x.size[0];
    c.channels = groups * w->shape.size[1];
    gg_cpu_require(call, x.size[1] == (is_transposed(call) ? features : c.channels),
                   "the weights do not fit %" PRId64 " input channels", x.size[1]);
    c.images = gg_cpu_with_channels(call, c.batch, c.channels, &c.window.image);
    c.features = gg_cpu_with_channels(call, c.batch, features, &c.window.grid);
    int64_t depth = w->shape.size[1] * c.window.taps;
    c.weights = gg_cpu_reshape(call, w, (gg_cpu_shape){3, {groups, features / groups, depth}});
    c.columns =
        gg_cpu_new(call, call->type, (gg_cpu_shape){3, {groups, depth, c.window.positions}});
    return c;
}

static void unfold(const convolution *c, const gg_cpu_array *images, int64_t sample) {
    const gg_cpu_window *w = &c->window;
    int64_t length = w->taps * w->positions;
    for (int64_t channel = 0; channel < c->channels; channel++) {
        const number *plane = (number *)images->data + (sample * c->channels + channel) * w->pixels;
        number *column = (number *)c->columns->data + channel * length;
        for (int64_t i = 0; i < length; i++)
            column[i] = w->sources[i] < 0 ? 0 : plane[w->sources[i]];
    }
}

static void fold(const convolution *c, const gg_cpu_array *images, int64_t sample) {
    const gg_cpu_window *w = &c->window;
    int64_t length = w->taps * w->positions;
    for (int64_t channel = 0; channel < c->channels; channel++) {
        number *plane = (number *)images->data + (sample * c->channels + channel) * w->pixels;
        const number *column = (number *)c->columns->data + channel * length;
        for (int64_t i = 0; i < length; i++)
            if (w->sources[i] >= 0)
                plane[w->sources[i]] += column[i];
    }
}

// One sample as [group, feature, position].
static const gg_cpu_array *features_of(gg_cpu_call *call, const convolution *c,
                                       const gg_cpu_array *features, int64_t sample) {
    gg_cpu_shape shape = c->weights->shape;
    shape.size[2] = c->window.positions;
    return gg_cpu_reshape(call, gg_cpu_narrow(call, features, 0, sample, 1), shape);
}

static void to_features(gg_cpu_call *call, const convolution *c, const gg_cpu_array *features,
                        const gg_cpu_array *images) {
    for (int64_t sample = 0; sample < c->batch; sample++) {
        unfold(c, images, sample);
        gg_cpu_matmul(call, features_of(call, c, features, sample), c->weights, c->columns);
    }
}

static void to_images(gg_cpu_call *call, const convolution *c, gg_cpu_array *images,
                      const gg_cpu_array *features) {
    gg_cpu_zero(images);
    for (int64_t sample = 0; sample < c->batch; sample++) {
        gg_cpu_matmul(call, c->columns, gg_cpu_transposed(call, c->weights),
                      features_of(call, c, features, sample));
        fold(c, images, sample);
    }
}

static void to_weights(gg_cpu_call *call, const convolution *c, gg_cpu_array *dw,
                       const gg_cpu_array *images, const gg_cpu_array *features) {
    dw = gg_cpu_reshape(call, gg_cpu_zero(dw), c->weights->shape);
    for (int64_t sample = 0; sample < c->batch; sample++) {
        unfold(c, images, sample);
        gg_cpu_matmul_add(call, dw, features_of(call, c, features, sample),
                          gg_cpu_transposed(call, c->columns));
    }
}

static const gg_cpu_array *by_channel(gg_cpu_call *call, const gg_cpu_array *bias,
                                      const gg_cpu_array *y) {
    return gg_cpu_reshape(call, bias, gg_cpu_collapse(&y->shape, ~(1U << 1)));
}

static void conv_forward(gg_cpu_call *call) {
    convolution c = read_convolution(call);
    const gg_cpu_array *x = gg_cpu_input(call, 0), *bias = gg_cpu_optional(call, 2);
    gg_cpu_array *y = gg_cpu_result(call, 0, is_transposed(call) ? c.images : c.features);
    if (is_transposed(call))
        to_images(call, &c, y, x);
    else
        to_features(call, &c, y, x);
    if (bias)
        gg_cpu_map(call, y, gg_cpu_plus, y, by_channel(call, bias, y));
}

static void conv_backward(gg_cpu_call *call) {
    convolution c = read_convolution(call);
    const gg_cpu_array *x = gg_cpu_input(call, 0), *dy = gg_cpu_cotangent(call, 0);
    gg_cpu_array *dx = gg_cpu_gradient(call, 0), *dw = gg_cpu_gradient(call, 1),
                 *dbias = gg_cpu_gradient(call, 2);
    bool transposed = is_transposed(call);
    if (dx && transposed)
        to_features(call, &c, dx, dy);
    else if (dx)
        to_images(call, &c, dx, dy);
    if (dw)
        to_weights(call, &c, dw, transposed ? dy : x, transposed ? x : dy);
    if (dbias)
        gg_cpu_sum_to(call, by_channel(call, dbias, dy), dy);
}

#define CONV "auto_pad dilations group kernel_shape pads strides"

const gg_cpu_op GG_TYPED(gg_cpu_conv_ops)[] = {
    {"Conv", 1, conv_forward, conv_backward, &(bool){false}, 0, CONV,
     .accepts = gg_cpu_knows_auto_pad},
    {"ConvTranspose", 1, conv_forward, conv_backward, &(bool){true}, 0,
     CONV " output_padding output_shape", .accepts = gg_cpu_knows_auto_pad},
    {0},
};
