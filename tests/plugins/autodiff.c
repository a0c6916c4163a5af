// A graph-level backend with its own autodiff, for the one model y = Relu(x) with an unused
// parameter of three elements. With `mode=zeros` it gives that parameter a gradient of zeros, and
// with `mode=none` it gives x no gradient. With `mode=type` its output has the right values in
// float64.
#include <gradgate/backend.h>

#include <math.h>
#include <stdio.h>

static char mode[32];

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance, (void)info, (void)error;
    snprintf(mode, sizeof mode, "%s", config->option_count ? config->values[0] : "");
    return GG_BACKEND_OK;
}

static gg_backend_status prepare(void *instance, const gg_backend_model *model, void **session,
                                 gg_backend_error *error) {
    (void)instance, (void)session, (void)error;
    return model->size ? GG_BACKEND_OK : GG_BACKEND_FAILED;
}

static void pass_where_positive(gg_backend_run *call, int32_t index, const float *values) {
    const gg_backend_tensor *x = call->inputs[0];
    float *result = call->result(call, index, x->type, x->rank, x->shape)->data;
    for (int64_t i = 0; i < gg_backend_count(x); i++)
        result[i] = ((const float *)x->data)[i] > 0 ? values[i] : 0;
}

static gg_backend_status run(void *instance, void *session, gg_backend_run *call) {
    (void)instance, (void)session;
    const gg_backend_tensor *x = call->inputs[0];
    if (strcmp(mode, "type") != 0) {
        pass_where_positive(call, 0, x->data);
        return GG_BACKEND_OK;
    }
    double *wide = call->result(call, 0, GG_TYPE_FLOAT64, x->rank, x->shape)->data;
    for (int64_t i = 0; i < gg_backend_count(x); i++)
        wide[i] = fmaxf(((const float *)x->data)[i], 0);
    return GG_BACKEND_OK;
}

static gg_backend_status gradients(void *instance, void *session, gg_backend_run *call) {
    (void)instance, (void)session;
    for (int32_t i = 0; i < call->result_count; i++) {
        int is_x = strcmp(call->result_names[i], "x") == 0;
        if (is_x && strcmp(mode, "none") != 0)
            pass_where_positive(call, i, call->cotangents[0]->data);
        if (!is_x && strcmp(mode, "zeros") == 0)
            memset(call->result(call, i, GG_TYPE_FLOAT32, 1, (int64_t[]){3})->data, 0,
                   3 * sizeof(float));
    }
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {
        GG_BACKEND_ABI, sizeof table,          "autodiff", create, .prepare = prepare,
        .run = run,     .gradients = gradients};
    return &table;
}
