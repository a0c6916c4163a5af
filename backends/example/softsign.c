// A whole backend: Softsign in float32, forward and backward. Copy this folder to start your own.
//
//   y = x / (1 + |x|)        dx = dy / (1 + |x|)^2
#include <gradgate/backend.h>

#include <math.h>
#include <stdio.h>

// The kernels. They know nothing of gradgate.

static void softsign_forward(int64_t count, const float *x, float *y) {
    for (int64_t i = 0; i < count; i++)
        y[i] = x[i] / (1 + fabsf(x[i]));
}

static void softsign_backward(int64_t count, const float *x, const float *dy, float *dx) {
    for (int64_t i = 0; i < count; i++) {
        float divisor = 1 + fabsf(x[i]);
        dx[i] = dy[i] / divisor / divisor;
    }
}

// The glue.

// Asked of every node, with its types, shapes and attributes but no data. A node that is refused
// runs on the reference, so a backend with one operator can be judged inside a whole model.
static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    if (node->domain[0] || strcmp(node->op_type, "Softsign") != 0)
        return 0;
    if (node->inputs[0]->type != GG_TYPE_FLOAT32)
        return 0;
    return GG_BACKEND_FORWARD | GG_BACKEND_BACKWARD;
}

static gg_backend_status fail(gg_backend_call *call, const char *reason) {
    snprintf(call->error->text, sizeof call->error->text, "%s", reason);
    return GG_BACKEND_FAILED;
}

// The backend works out the shape of each result, and asks the host for a buffer of that shape.
static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    const gg_backend_tensor *x = call->node->inputs[0];
    gg_backend_tensor *y = call->result(call, 0, x->rank, x->shape);
    if (!y)
        return fail(call, "no buffer for y");
    softsign_forward(gg_backend_count(x), x->data, y->data);
    return GG_BACKEND_OK;
}

// Here result 0 is the gradient of input 0.
static gg_backend_status backward(void *instance, gg_backend_call *call) {
    (void)instance;
    const gg_backend_tensor *x = call->node->inputs[0], *dy = call->cotangents[0];
    gg_backend_tensor *dx = call->result(call, 0, x->rank, x->shape);
    if (!dx)
        return fail(call, "no buffer for dx");
    softsign_backward(gg_backend_count(x), x->data, dy->data, dx->data);
    return GG_BACKEND_OK;
}

// For `gradgate backends --ops`.
static const char *list(const char *topic, int32_t index) {
    return strcmp(topic, "operators") == 0 && index == 0 ? "Softsign" : NULL;
}

// A backend without state needs neither `create` nor `destroy`.
const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {
        .abi = GG_BACKEND_ABI,
        .size = sizeof table,
        .name = "example",
        .list = list,
        .supports = supports,
        .forward = forward,
        .backward = backward,
    };
    return &table;
}
