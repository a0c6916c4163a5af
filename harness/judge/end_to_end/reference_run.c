// The reference follows the backend's branches, and noise then shows whether each was within
// rounding.
#include "harness/judge/end_to_end/reference_run.h"

#include <math.h>

// A recording knows nothing of the backend's branches, so it moves by what they change.
static gg_status adjust_recordings(gg_reference_run *ref) {
    gg_device_run *run = ref->run;
    const gg_traced_case *traced = run->traced;
    gg_tensor **plain = NULL;
    for (int i = 0; i < traced->target_count; i++) {
        gg_tensor *recorded = traced->targets[i].recorded, *followed = ref->results[i];
        gg_tensor **expected = &ref->verdict->expected[i];
        *expected = recorded ? recorded : followed;
        if (!recorded || !followed || !gg_is_real(followed->type) || !gg_is_real(recorded->type) ||
            recorded->count != followed->count || !(ref->exact.flip_count || run->subgradients))
            continue;
        if (!plain) {
            plain = GG_NEW(run->arena, gg_tensor *, traced->target_count);
            GG_TRY(gg_simulate_exact(
                &run->context, &(gg_exact_pass){.pass = ref->exact.pass, .results_in = run->arena},
                plain));
        }
        GG_TRY(gg_tensor_copy(recorded, expected));
        gg_tensor_keep(run->arena, *expected);
        for (int64_t k = 0; k < recorded->count; k++)
            if (isfinite(followed->real[k] - plain[i]->real[k]))
                (*expected)->real[k] += followed->real[k] - plain[i]->real[k];
    }
    return GG_OK;
}

static gg_status show_target(void *context, int target, gg_tensor *result) {
    gg_reference_run *ref = context;
    bool is_needed = true;
    ref->results[target] = ref->verdict->expected[target] = result;
    gg_status status = ref->preview(ref, target, &is_needed);
    ref->results[target] = ref->verdict->expected[target] =
        is_needed ? gg_tensor_keep(ref->run->arena, gg_tensor_retain(result)) : NULL;
    return status;
}

static gg_status run_reference(gg_reference_run *ref) {
    gg_device_run *run = ref->run;
    const gg_traced_case *traced = run->traced;
    ref->results = run->actual;
    ref->exact = (gg_exact_pass){
        .pass = {.wanted = gg_target_values(traced), .wanted_count = traced->target_count},
        .follow = run->branches,
        .record = run->branches,
        .arena = run->arena,
        .results_in = run->arena};
    if (!run->is_reference) {
        ref->exact.record = GG_NEW(run->arena, gg_branch *, traced->program->operation_count);
        ref->results = GG_NEW(run->arena, gg_tensor *, traced->target_count);
        ref->exact.pass.deliver = ref->preview ? show_target : NULL;
        ref->exact.pass.recipient = ref;
        GG_TRY(gg_simulate_exact(
            &ref->context, &ref->exact,
            ref->preview ? GG_NEW(run->arena, gg_tensor *, traced->target_count) : ref->results));
        ref->exact.pass.deliver = NULL;
    }
    return adjust_recordings(ref);
}

// A production run may take other branches than the exposed one. Its backward model is fed the
// exposed values, but its own autodiff is not.
gg_noise_plan gg_reference_plan(const gg_reference_run *ref) {
    const gg_device_run *run = ref->run;
    return (gg_noise_plan){.context = &ref->context,
                           .pass = ref->exact.pass,
                           .follow = ref->exact.record,
                           .hiding = run->own_autodiff      ? GG_HIDDEN_EVERYWHERE
                                     : run->has_unseen_work ? GG_HIDDEN_IN_FORWARD
                                                            : GG_HIDDEN_IN_BODIES};
}

gg_noise gg_reference_noise(const gg_reference_run *ref, const gg_tensor *exact) {
    return (gg_noise){.exact = exact,
                      .type = ref->run->is_reference && ref->context.float64 ? GG_FLOAT64
                                                                             : exact->type};
}

// Whether the backend's inputs to a kernel at which a branch was followed are further from the
// reference's than the element test allows. `inputs` has one for each.
static bool is_far(const gg_flip *flip, const gg_noisy_tensor *inputs) {
    bool far = false;
    for (int i = 0; i < flip->kernel->input_count; i++)
        far |= inputs[i].actual && inputs[i].scores.comparison.over;
    return far;
}

// The reference no longer follows the backend at those kernels.
static gg_status forget_far_flips(gg_reference_run *ref, gg_arena *arena, bool *any) {
    gg_device_run *run = ref->run;
    const gg_flip *flips = ref->exact.flips, *end = flips + ref->exact.flip_count;
    int count = 0;
    for (const gg_flip *flip = flips; flip < end; flip++)
        count += flip->kernel->input_count;
    gg_value **values = GG_NEW(arena, gg_value *, count);
    gg_noisy_tensor *inputs = GG_NEW(arena, gg_noisy_tensor, count);
    int next = 0;
    for (const gg_flip *flip = flips; flip < end; flip++) {
        const gg_branch *own = ref->exact.record[flip->kernel->id],
                        *theirs = run->branches[flip->kernel->id];
        for (int i = 0; i < flip->kernel->input_count; i++, next++) {
            if (!own || !own->inputs[i] || !theirs->inputs[i] || !gg_is_real(own->inputs[i]->type))
                continue;
            values[next] = flip->kernel->inputs[i];
            inputs[next] = (gg_noisy_tensor){.noise = gg_reference_noise(ref, own->inputs[i]),
                                             .expected = own->inputs[i],
                                             .actual = theirs->inputs[i]};
        }
    }
    gg_noise_plan plan = gg_reference_plan(ref);
    plan.pass.wanted = values;
    plan.pass.wanted_count = count;
    GG_TRY(gg_judge_by_noise(arena, gg_source_of(&plan), inputs, 1,
                             run->culprit.operation ? 1 : GG_MOST_PASSES));
    for (const gg_flip *flip = flips; flip < end; inputs += flip++->kernel->input_count)
        if (is_far(flip, inputs)) {
            run->branches[flip->kernel->id] = NULL;
            *any = true;
        }
    return GG_OK;
}

// Where every node passed its check, the backend's inputs to each are right, and so are its
// branches.
gg_status gg_reference_settle(gg_reference_run *ref) {
    for (bool again = true; again;) {
        GG_TRY(run_reference(ref));
        again = false;
        gg_arena scratch = {0};
        gg_status status =
            gg_all_nodes_passed(ref->run) ? GG_OK : forget_far_flips(ref, &scratch, &again);
        gg_arena_free(&scratch);
        GG_TRY(status);
    }
    return GG_OK;
}
