// A float32 backend with one operator, com.example.Moded: y = x * w, which ends in an error unless
// its attribute `training_mode` is the mode that was last set. Of the training slots it has only
// `all_reduce` and plain sgd. With `mode=dies` or `mode=drifts`, rank 1 does that.
#include <gradgate/backend.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static char option[32];
static int32_t current_mode;

static int is(const char *name) {
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return strcmp(option, name) == 0 && (!rank || strcmp(rank, "1") == 0);
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance, (void)info, (void)error;
    snprintf(option, sizeof option, "%s", config->option_count ? config->values[0] : "");
    return GG_BACKEND_OK;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    return strcmp(node->op_type, "Moded") == 0;
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    const gg_backend_tensor *x = call->node->inputs[0], *w = call->node->inputs[1];
    int training = gg_backend_int(call->node, "training_mode", 0) != 0;
    if (current_mode != (training ? GG_BACKEND_TRAIN_MODE : GG_BACKEND_EVAL_MODE)) {
        snprintf(call->error->text, sizeof call->error->text, "the mode is %d", current_mode);
        return GG_BACKEND_FAILED;
    }
    float *y = call->result(call, 0, x->rank, x->shape)->data;
    for (int64_t i = 0; i < gg_backend_count(x); i++)
        y[i] = ((const float *)x->data)[i] * ((const float *)w->data)[i % gg_backend_count(w)];
    return GG_BACKEND_OK;
}

static void set_mode(void *instance, int32_t mode) {
    (void)instance;
    current_mode = mode;
}

static gg_backend_status all_reduce(void *instance, gg_backend_training *call) {
    (void)instance;
    const gg_backend_tensor *gradient = call->parameters[0]->gradient;
    if (is("dies"))
        raise(SIGKILL);
    gg_backend_status status = call->sum_over_ranks(call, gradient);
    for (int64_t i = 0; i < gg_backend_count(gradient); i++)
        ((float *)gradient->data)[i] /= (float)call->ranks;
    return status;
}

static gg_backend_status update(void *instance, gg_backend_training *call) {
    (void)instance;
    const gg_backend_parameter *p = call->parameters[0];
    float *value = p->value->data, *gradient = p->gradient->data;
    for (int64_t i = 0; i < gg_backend_count(p->value) + is("overruns"); i++)
        value[i] = i < gg_backend_count(p->value) ? value[i] - (float)call->rate * gradient[i] : 0;
    if (is("drifts"))
        value[0] = nextafterf(value[0], INFINITY);
    return GG_BACKEND_OK;
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI,
                                     sizeof table,
                                     "trainer",
                                     create,
                                     .supports = supports,
                                     .forward = forward,
                                     .set_mode = set_mode,
                                     .all_reduce = all_reduce,
                                     .update = update};
    return &table;
}
