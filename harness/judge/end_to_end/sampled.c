// A target passes on the word of its nodes. A run as in production is only held near what those
// gave, since without noise nothing says how far rounding may take the two apart.
#include "harness/judge/end_to_end/sampled.h"

#include <math.h>

static void compare_production(gg_device_run *run, int target, gg_tensor_verdict *v) {
    const gg_tensor *checked = run->checked[target], *actual = run->actual[target];
    if ((v->message = gg_compare_form(run->arena, checked->type, &checked->shape, actual))) {
        v->status = GG_TENSOR_FAIL;
        v->worst.used = INFINITY;
        return;
    }
    double share = gg_is_real(checked->type) ? sqrt(gg_unit_roundoff(checked->type)) : 0;
    if (!gg_compare(checked, actual, &(gg_allowance){.atol = share * gg_tensor_peak(checked)}).over)
        return;
    v->status = GG_TENSOR_UNJUDGED;
    v->message = "as in production it is far from what the checked nodes gave, and a sample cannot "
                 "tell whether rounding explains that";
    run->sample_in_doubt = true;
}

void gg_list_sampled(gg_device_run *run, gg_verdict *verdict) {
    for (int i = 0; !run->culprit.operation && i < run->traced->target_count; i++) {
        const gg_target *target = &run->traced->targets[i];
        if (!target->value)
            continue;
        const char *unjudged = run->unjudged[target->value->id].reason;
        if (!unjudged && !gg_nodes_cover(run, i))
            unjudged = "some of its nodes were not checked";
        gg_tensor_verdict *v = &verdict->tensors[i];
        *v = (gg_tensor_verdict){
            .name = target->name,
            .type = gg_type_text(run->arena, target->value->type, &target->value->shape),
            .status = unjudged ? GG_TENSOR_UNJUDGED : GG_TENSOR_PASS,
            .message = unjudged,
            .worst = {.used = unjudged ? 0 : run->node_used},
            .noise = NAN,
            .auto_atol = NAN,
            .resolution = NAN,
            .peak = NAN};
        if (!unjudged && run->has_unseen_work)
            compare_production(run, i, v);
        verdict->is_covered[i] = v->status == GG_TENSOR_PASS;
    }
}
