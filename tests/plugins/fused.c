// A backend with one fused operator, com.example.GatedRelu: y = max(0, a * b - 1), in float32. Its
// buffers are its own, under addresses that the host cannot read, and its forward pass saves the
// branches for its backward pass. With any option, the gradient of b is 0.1% too large.
#include <gradgate/backend.h>

#include <stdlib.h>

static const uintptr_t disguise = (uintptr_t)1 << 62;
static float error_in_b = 1;

static void *toggled(const void *address) {
    return (void *)((uintptr_t)address ^ disguise); // NOLINT(performance-no-int-to-ptr)
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance, (void)info, (void)error;
    error_in_b = config->option_count ? 1.001F : 1;
    return GG_BACKEND_OK;
}

static void *allocate(void *instance, uint64_t bytes) {
    (void)instance;
    return toggled(malloc(bytes));
}

static void release(void *instance, void *device) {
    (void)instance;
    free(toggled(device));
}

static gg_backend_status upload(void *instance, void *device, const void *host, uint64_t bytes,
                                gg_backend_error *error) {
    (void)instance, (void)error;
    memcpy(toggled(device), host, bytes);
    return GG_BACKEND_OK;
}

static gg_backend_status download(void *instance, void *host, const void *device, uint64_t bytes,
                                  gg_backend_error *error) {
    return upload(instance, toggled(host), toggled(device), bytes, error);
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    int fused = strcmp(node->domain, "com.example") == 0 && strcmp(node->op_type, "GatedRelu") == 0;
    return fused ? GG_BACKEND_FORWARD | GG_BACKEND_BACKWARD : 0;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    const gg_backend_tensor *first = call->node->inputs[0];
    const float *a = toggled(first->data), *b = toggled(call->node->inputs[1]->data);
    float *y = toggled(call->result(call, 0, first->rank, first->shape)->data);
    char *open = toggled(call->saved = allocate(instance, (uint64_t)gg_backend_count(first)));
    for (int64_t i = 0; i < gg_backend_count(first); i++) {
        open[i] = (char)(a[i] * b[i] > 1);
        y[i] = open[i] ? a[i] * b[i] - 1 : 0;
    }
    return GG_BACKEND_OK;
}

static gg_backend_status backward(void *instance, gg_backend_call *call) {
    (void)instance;
    const float *dy = toggled(call->cotangents[0]->data);
    const char *open = toggled(call->saved);
    for (int k = 0; k < 2; k++) {
        const gg_backend_tensor *other = call->node->inputs[1 - k];
        gg_backend_tensor *result = call->result(call, k, other->rank, other->shape);
        for (int64_t i = 0; result && i < gg_backend_count(other); i++)
            ((float *)toggled(result->data))[i] =
                open[i] ? dy[i] * ((const float *)toggled(other->data))[i] * (k ? error_in_b : 1)
                        : 0;
    }
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI,
                                     sizeof table,
                                     "fused",
                                     create,
                                     .supports = supports,
                                     .forward = forward,
                                     .backward = backward,
                                     .release_saved = release,
                                     .allocate = allocate,
                                     .free = release,
                                     .upload = upload,
                                     .download = download};
    return &table;
}
