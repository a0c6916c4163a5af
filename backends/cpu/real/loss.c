// The losses of the domain ai.gradgate: the mean of a function of prediction x and target t.
#include "cpu/real/real.h"

typedef struct {
    gg_cpu_binary *value, *derivatives[2];
} pointwise_loss;

static void loss_forward(gg_cpu_call *call) {
    const pointwise_loss *loss = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input(call, 0), *t = gg_cpu_input(call, 1);
    gg_cpu_require(call, gg_cpu_same_shape(&x->shape, &t->shape),
                   "prediction and target differ in shape");
    number total = gg_cpu_sum(gg_cpu_combine(call, loss->value, x, t)->data, x->count);
    *(number *)gg_cpu_result(call, 0, (gg_cpu_shape){0})->data = total / (number)x->count;
}

static void loss_backward(gg_cpu_call *call) {
    const pointwise_loss *loss = call->op->detail;
    const gg_cpu_array *x = gg_cpu_input(call, 0), *t = gg_cpu_input(call, 1);
    number dy = *(number *)gg_cpu_cotangent(call, 0)->data;
    for (int32_t i = 0; i < 2; i++) {
        const gg_cpu_array *gradient = gg_cpu_gradient(call, i);
        if (gradient) {
            gg_cpu_map(call, gradient, loss->derivatives[i], x, t);
            gg_cpu_scale(gradient, dy / (number)x->count);
        }
    }
}

// -t log sigmoid(x) - (1 - t) log sigmoid(-x), which has no terms that cancel.
static number cross_entropy(number x, number t) {
    return x * (x > 0 ? 1 - t : -t) + log1p(exp(-fabs(x)));
}

static number cross_entropy_by_x(number x, number t) {
    return gg_cpu_sigmoid(x) - t;
}

static number cross_entropy_by_t(number x, number t) {
    (void)t;
    return -x;
}

static number square(number x, number t) {
    return (x - t) * (x - t);
}

static number square_by_x(number x, number t) {
    return 2 * (x - t);
}

static number square_by_t(number x, number t) {
    return square_by_x(t, x);
}

static number distance(number x, number t) {
    return fabs(x - t);
}

static number distance_by_x(number x, number t) {
    return gg_cpu_is_nan(x - t) ? x - t : (number)((x > t) - (x < t));
}

static number distance_by_t(number x, number t) {
    return distance_by_x(t, x);
}

const gg_cpu_op GG_TYPED(gg_cpu_loss_ops)[] = {
    {"BCEWithLogitsLoss", 1, loss_forward, loss_backward,
     &(pointwise_loss){cross_entropy, {cross_entropy_by_x, cross_entropy_by_t}},
     .domain = "ai.gradgate"},
    {"MSELoss", 1, loss_forward, loss_backward,
     &(pointwise_loss){square, {square_by_x, square_by_t}}, .domain = "ai.gradgate"},
    {"L1Loss", 1, loss_forward, loss_backward,
     &(pointwise_loss){distance, {distance_by_x, distance_by_t}}, .domain = "ai.gradgate"},
    {0},
};
