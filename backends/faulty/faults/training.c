// Faults of the optimizers and of the loop around them.
#include "faulty/fault.h"

static bool is_adam(const gg_backend_training *call) {
    return call->optimizer != GG_BACKEND_SGD;
}

static void shift_counts(gg_backend_training *call, int64_t by) {
    for (int32_t k = 0; k < call->parameter_count && !call->overflow; k++)
        call->parameters[k]->updates += call->parameters[k]->used ? by : 0;
}

// After so many updates, both corrections are 1.
static gg_backend_status no_bias_correction(void *cpu, gg_backend_training *call) {
    shift_counts(call, INT32_MAX);
    gg_backend_status status = gg_cpu_update(cpu, call);
    shift_counts(call, -INT32_MAX);
    return status;
}

static gg_backend_status step_counter_stuck(void *cpu, gg_backend_training *call) {
    gg_backend_status status = gg_cpu_update(cpu, call);
    shift_counts(call, -1);
    return status;
}

static gg_backend_status epsilon_misplaced(void *cpu, gg_backend_training *call) {
    int64_t updates = 0;
    for (int32_t k = 0; k < call->parameter_count; k++)
        updates = call->parameters[k]->used ? call->parameters[k]->updates : updates;
    call->epsilon /= sqrt(1 - pow(call->beta2, (double)updates + 1));
    return gg_cpu_update(cpu, call);
}

// The clean kernel at a rate of 0 moves the moments alone.
static gg_backend_status epsilon_inside_sqrt(void *cpu, gg_backend_training *call) {
    double rate = call->rate, decay = call->optimizer == GG_BACKEND_ADAMW ? call->weight_decay : 0;
    call->rate = is_adam(call) ? 0 : rate;
    gg_backend_status status = gg_cpu_update(cpu, call);
    for (int32_t k = 0; k < call->parameter_count && is_adam(call) && !call->overflow; k++) {
        const gg_backend_parameter *p = call->parameters[k];
        double first = 1 - pow(call->beta1, (double)p->updates),
               second = 1 - pow(call->beta2, (double)p->updates);
        for (int64_t i = 0; p->used && i < gg_backend_count(p->value); i++) {
            double divisor = sqrt(gg_cpu_get(p->moments[1], i) / second + call->epsilon);
            gg_cpu_put(p->value, i,
                       (1 - rate * decay) * gg_cpu_get(p->value, i) -
                           rate * gg_cpu_get(p->moments[0], i) / first / divisor);
        }
    }
    return status;
}

static gg_backend_status decay_coupled(void *cpu, gg_backend_training *call) {
    call->optimizer = is_adam(call) ? GG_BACKEND_ADAM : call->optimizer;
    return gg_cpu_update(cpu, call);
}

static gg_backend_status decay_on_unused(void *cpu, gg_backend_training *call) {
    for (int32_t k = 0; k < call->parameter_count && !call->overflow; k++) {
        const gg_backend_parameter *p = call->parameters[k];
        for (int64_t i = 0; !p->used && i < gg_backend_count(p->value); i++)
            gg_cpu_put(p->value, i,
                       (1 - call->rate * call->weight_decay) * gg_cpu_get(p->value, i));
    }
    return gg_cpu_update(cpu, call);
}

static gg_backend_status weight_decay_skipped(void *cpu, gg_backend_training *call) {
    if (!is_adam(call) && call->momentum == 0)
        call->weight_decay = 0;
    return gg_cpu_update(cpu, call);
}

static gg_backend_status overflow_step_not_skipped(void *cpu, gg_backend_training *call) {
    call->overflow = 0;
    return gg_cpu_update(cpu, call);
}

static gg_backend_status stale_gradients(void *cpu, gg_backend_training *call) {
    call->parameter_count = 0;
    return gg_cpu_reset(cpu, call);
}

static gg_backend_status lazy_reset_keeps_gradient(void *cpu, gg_backend_training *call) {
    return (call->lazy ? stale_gradients : gg_cpu_reset)(cpu, call);
}

static gg_backend_status accumulation_overwrites(void *cpu, gg_backend_training *call) {
    for (int32_t k = 0; k < call->parameter_count; k++)
        call->parameters[k]->stale |= call->parameters[k]->addend != NULL;
    return gg_cpu_accumulate(cpu, call);
}

static gg_backend_status accumulation_not_averaged(void *cpu, gg_backend_training *call) {
    call->weight = 1;
    return gg_cpu_accumulate(cpu, call);
}

static gg_backend_status all_reduce_sum_not_mean(void *cpu, gg_backend_training *call) {
    call->ranks = 1;
    return gg_cpu_all_reduce(cpu, call);
}

static gg_backend_status loss_scale_not_undone(void *cpu, gg_backend_training *call) {
    call->loss_scale = 1;
    return gg_cpu_unscale(cpu, call);
}

static gg_backend_status clip_before_unscale(void *cpu, gg_backend_training *call) {
    gg_backend_status status = call->max_norm > 0 ? gg_cpu_clip(cpu, call) : GG_BACKEND_OK;
    return status == GG_BACKEND_OK ? gg_cpu_unscale(cpu, call) : status;
}

static void run_dropout_in_mode(gg_site *site, bool training) {
    static uint8_t flags[] = {0, 1};
    static const gg_backend_tensor modes[] = {{flags, GG_TYPE_BOOL}, {flags + 1, GG_TYPE_BOOL}};
    if (gg_backend_input(&site->node, 2))
        site->inputs[2] = &modes[training];
    gg_site_run(site);
}

static void dropout_in_eval(gg_site *site) {
    if (site->mode == GG_BACKEND_EVAL_MODE)
        run_dropout_in_mode(site, true);
    else
        gg_site_run(site);
}

// BatchNormalization uses its running statistics, and hands them on as they are.
static void left_in_eval_mode(gg_site *site) {
    static const int64_t off = 0;
    if (site->mode != GG_BACKEND_TRAIN_MODE) {
        gg_site_run(site);
    } else if (strcmp(site->node.op_type, "Dropout") == 0) {
        run_dropout_in_mode(site, false);
    } else {
        gg_site_run(site);
        for (int32_t k = 1; k < site->result_count; k++)
            if (site->results[k].tensor)
                gg_site_write(site->results[k].tensor, gg_site_read(site, site->inputs[2 + k]));
        gg_site_set(site, (gg_backend_attribute){"training_mode", 1, &off});
        site->node.output_count = 1;
        gg_site_run(site);
    }
}

// PyTorch keeps the unbiased variance, but ONNX specifies the biased one.
static void running_variance_unbiased(gg_site *site) {
    gg_site_run(site);
    if (site->result_count < 3 || !site->results[2].tensor)
        return;
    gg_cpu_array *running = gg_site_read(site, site->results[2].tensor);
    const double *before = gg_site_read(site, site->inputs[4])->data;
    double *after = running->data, momentum = gg_backend_float(&site->node, "momentum", 0.9F);
    double samples = (double)gg_backend_count(site->inputs[0]) / (double)running->count;
    for (int64_t c = 0; c < running->count; c++)
        after[c] += (after[c] - momentum * before[c]) / (samples - 1);
    gg_site_write(site->results[2].tensor, running);
}

// What is kept is still scaled rightly, so only the rate of the mask shows it.
static void dropout_rate_inverted(gg_site *site) {
    const gg_backend_tensor *given = gg_backend_input(&site->node, 1);
    gg_cpu_array *ratio = given ? gg_site_read(site, given) : NULL;
    double asked = ratio ? *(double *)ratio->data : 0;
    if (asked <= 0 || !gg_backend_input(&site->node, 2) || !gg_cpu_integer(&site->call, 2)) {
        gg_site_run(site);
        return;
    }
    *(double *)ratio->data = 1 - asked;
    gg_site_replace(site, &site->inputs[1], ratio);
    site->factor = asked / (1 - asked);
    gg_site_scale(site);
}

#define OPTIMIZER(function) .replaces = gg_cpu_update, .slot = (function), .blamed = "optimizer"
#define LOOP(clean, function) .replaces = (clean), .slot = (function), .blamed = "training_loop"

const gg_fault gg_training_faults[] = {
    {"no_bias_correction", "Adam leaves out both bias corrections", OPTIMIZER(no_bias_correction),
     .needs = "adam or adamw"},
    {"step_counter_stuck", "Adam corrects every step as if it were the first",
     OPTIMIZER(step_counter_stuck), .needs = "two steps of adam or adamw"},
    {"epsilon_misplaced", "Adam adds epsilon before the second moment's bias correction",
     OPTIMIZER(epsilon_misplaced), .needs = "adam or adamw, with gradients near eps"},
    {"epsilon_inside_sqrt", "Adam adds epsilon under the square root",
     OPTIMIZER(epsilon_inside_sqrt), .needs = "adam or adamw"},
    {"decay_coupled", "AdamW adds its weight decay to the gradient, as Adam does",
     OPTIMIZER(decay_coupled), .needs = "adamw with weight decay"},
    {"decay_on_unused", "weight decay shrinks a parameter that has no gradient",
     OPTIMIZER(decay_on_unused), .needs = "weight decay and an unused parameter"},
    {"weight_decay_skipped", "SGD without momentum leaves out the weight decay",
     OPTIMIZER(weight_decay_skipped), .needs = "sgd with weight decay and no momentum"},
    {"overflow_step_not_skipped", "the update goes ahead though a scaled gradient overflowed",
     LOOP(gg_cpu_update, overflow_step_not_skipped), .needs = "a loss scale that overflows"},
    {"stale_gradients", "no reset clears the gradients", LOOP(gg_cpu_reset, stale_gradients),
     .needs = "two steps"},
    {"lazy_reset_keeps_gradient", "after a lazy reset, the next gradient is added to the old one",
     LOOP(gg_cpu_reset, lazy_reset_keeps_gradient), .needs = "two steps with a lazy reset"},
    {"accumulation_overwrites", "each micro-batch replaces the gradient of the one before",
     LOOP(gg_cpu_accumulate, accumulation_overwrites), .needs = "`accumulate` above 1"},
    {"accumulation_not_averaged", "micro-batches are summed, not averaged",
     LOOP(gg_cpu_accumulate, accumulation_not_averaged), .needs = "`accumulate` above 1"},
    {"all_reduce_sum_not_mean", "the ranks' gradients are summed, not averaged",
     LOOP(gg_cpu_all_reduce, all_reduce_sum_not_mean), .needs = "`ranks` above 1"},
    {"loss_scale_not_undone", "gradients keep the loss scale",
     LOOP(gg_cpu_unscale, loss_scale_not_undone), .needs = "a loss scale"},
    {"clip_before_unscale", "gradients are clipped while they still carry the loss scale",
     LOOP(gg_cpu_unscale, clip_before_unscale), .needs = "a loss scale and `clip_norm`"},
    {"dropout_in_eval", "Dropout still drops in eval mode", "Dropout", GG_FORWARD, dropout_in_eval,
     .blamed = "training_loop", .needs = "Dropout and `eval`"},
    {"left_in_eval_mode", "train mode is never switched on", "Dropout BatchNormalization",
     GG_FORWARD, left_in_eval_mode, .blamed = "training_loop",
     .needs = "Dropout or BatchNormalization to train"},
    {"dropout_rate_inverted", "the ratio is taken for the share that is kept", "Dropout",
     GG_FORWARD, dropout_rate_inverted,
     .needs = "training mode and a mask, with a ratio far from 0.5"},
    {"running_variance_unbiased", "the running variance takes the unbiased estimate",
     "BatchNormalization", GG_FORWARD, running_variance_unbiased,
     .needs = "running statistics in training mode"},
    {0},
};
