// Such a target is still compared with the reference's, for its error and for numbers that a user
// wrote. Its noise would only say how much that comparison is worth, and costs ten times as much.
#include "harness/judge/end_to_end/vouched.h"

#include "harness/judge/end_to_end/targets.h"
#include "harness/judge/footprint.h"

#include <math.h>

bool gg_nodes_vouch(const gg_device_run *run) {
    const gg_traced_case *traced = run->traced;
    bool vouch =
        gg_all_nodes_passed(run) && !run->has_unseen_work && !run->overflow && gg_is_large(traced);
    for (const gg_target *t = traced->targets; t < traced->targets + traced->target_count; t++)
        vouch &= !t->recorded && !(t->value && run->unjudged[t->value->id].reason);
    return vouch;
}

gg_status gg_judge_vouched(const gg_reference_run *ref, int target, bool *is_needed) {
    gg_device_run *run = ref->run;
    gg_tensor_verdict *v = &ref->verdict->tensors[target];
    const gg_tensor *expected = ref->verdict->expected[target], *actual;
    GG_TRY(gg_start_target(ref, target, &actual));
    if (!actual || !gg_is_real(actual->type))
        return GG_OK;
    bool is_automatic = gg_is_automatic(v);
    gg_allowance allowance = is_automatic ? (gg_allowance){.atol = fmax(v->peak, 1)}
                                          : (gg_allowance){.rtol = v->rtol, .atol = v->atol};
    gg_comparison c = gg_compare(expected, actual, &allowance);
    if (c.overflowed || c.over_special ||
        (!is_automatic && (c.over || gg_stated_resolution(v) >= 1)))
        return GG_OK;
    if (is_automatic) {
        c = (gg_comparison){.used = run->node_used, .worst = c.worst};
        gg_note(run, "every node is within its bound, so the noise of this large case was not "
                     "measured, and `used` is that of the worst node");
    } else {
        v->resolution = gg_stated_resolution(v);
    }
    v->worst = gg_worst_of(run->arena, &c, expected, actual);
    ref->verdict->is_covered[target] = true;
    *is_needed = !run->releases;
    return GG_OK;
}
