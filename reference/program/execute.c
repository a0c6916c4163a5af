// A pass over a program: schedule what is needed, run it in order, release early.
#include "reference/program/execute.h"

#include <stdlib.h>

typedef struct {
    const gg_pass *pass;
    gg_arena arena;
    gg_operation **kernels;
    gg_value **touched;
    int kernel_count, touched_count;
} schedule;

// What an input is without being computed in this pass, or NULL.
static gg_tensor *settled(const gg_operation *kernel, int index) {
    const gg_value *value = kernel->inputs[index];
    if (gg_input_is(&kernel->call, index, GG_UNREAD))
        return (gg_tensor *)kernel->call.in[index];
    return gg_input_is(&kernel->call, index, GG_SHAPING) ? value->known : NULL;
}

static void touch(schedule *s, gg_value *value) {
    if (value->readers++ == 0)
        GG_PUSH(&s->arena, s->touched, s->touched_count, value);
}

static void need(schedule *s, gg_value *value) {
    touch(s, value);
    if (!value->held && value->known && value->producer && (value->fixed || s->pass->reuse_known))
        value->held = gg_tensor_retain(value->known);
    if (value->held || !value->producer || value->producer->scheduled)
        return;
    value->producer->scheduled = true;
    GG_PUSH(&s->arena, s->kernels, s->kernel_count, value->producer);
}

static int by_id(const void *a, const void *b) {
    return (*(gg_operation *const *)a)->id - (*(gg_operation *const *)b)->id;
}

static void plan(schedule *s) {
    const gg_pass *pass = s->pass;
    for (int i = 0; i < pass->bound_count; i++) {
        gg_value *value = pass->bound[i];
        if (value && pass->bound_tensors[i] && !value->held) {
            value->held = gg_tensor_retain(pass->bound_tensors[i]);
            touch(s, value);
        }
    }
    for (int i = 0; i < pass->wanted_count; i++)
        if (pass->wanted[i])
            need(s, pass->wanted[i]);
    for (int k = 0; k < s->kernel_count; k++) {
        const gg_operation *kernel = s->kernels[k];
        for (int i = 0; i < kernel->input_count; i++)
            if (kernel->inputs[i] && !settled(kernel, i))
                need(s, kernel->inputs[i]);
    }
    if (s->kernel_count)
        qsort(s->kernels, (size_t)s->kernel_count, sizeof(gg_operation *), by_id);
}

static gg_status fetch(const gg_pass *pass, gg_value *value, gg_tensor **tensor) {
    if (!value->held && pass->load)
        GG_TRY(pass->load(pass->context, value, &value->held));
    else if (!value->held)
        value->held = gg_tensor_retain(value->given);
    *tensor = value->held;
    return GG_OK;
}

static gg_status step(gg_arena *arena, const gg_pass *pass, const gg_operation *kernel) {
    gg_tensor **inputs = GG_NEW(arena, gg_tensor *, kernel->input_count);
    for (int i = 0; i < kernel->input_count; i++)
        if (kernel->inputs[i] && !(inputs[i] = settled(kernel, i)))
            GG_TRY(fetch(pass, kernel->inputs[i], &inputs[i]));
    gg_tensor **used = gg_arena_copy(arena, inputs, kernel->input_count, sizeof(gg_tensor *));
    GG_TRY(gg_tensors_widen(arena, used, kernel->input_count));
    if (pass->prepare)
        GG_TRY(pass->prepare(pass->context, arena, kernel, used));
    gg_call call;
    GG_TRY(gg_evaluate(arena, kernel, used, &call));
    if (pass->adjust)
        GG_TRY(pass->adjust(pass->context, kernel, &call));
    for (int i = 0; i < kernel->output_count; i++) {
        gg_value *output = kernel->outputs[i];
        if (output && output->readers && !output->held)
            output->held = gg_tensor_retain(call.out[i]);
    }
    for (int i = 0; i < kernel->input_count; i++) {
        gg_value *input = kernel->inputs[i];
        if (input && inputs[i] == input->held && !settled(kernel, i) && --input->readers == 0)
            gg_tensors_release(&input->held, 1);
    }
    return GG_OK;
}

typedef struct {
    int index, after; // the kernel with that number
} delivery;

static int by_time(const void *left, const void *right) {
    const delivery *a = left, *b = right;
    return a->after != b->after ? a->after - b->after : a->index - b->index;
}

static gg_status hand_over(const gg_pass *pass, int index, gg_tensor **results) {
    gg_value *value = pass->wanted[index];
    gg_tensor *held;
    GG_TRY(fetch(pass, value, &held));
    GG_TRY(gg_tensor_widened(held, &results[index]));
    if (!pass->deliver)
        return GG_OK;
    gg_status status = pass->deliver(pass->recipient, index, results[index]);
    gg_tensors_release(&results[index], 1);
    if (--value->readers == 0)
        gg_tensors_release(&value->held, 1);
    return status;
}

static gg_status run(schedule *s, gg_tensor **results) {
    const gg_pass *pass = s->pass;
    delivery *next = GG_NEW(&s->arena, delivery, pass->wanted_count), *end = next;
    for (int i = 0; i < pass->wanted_count; i++)
        if (pass->wanted[i])
            *end++ = (delivery){i, pass->wanted[i]->producer ? pass->wanted[i]->producer->id : -1};
    qsort(next, (size_t)(end - next), sizeof *next, by_time);
    for (int k = 0; k < s->kernel_count; k++) {
        gg_arena arena = {0};
        gg_status status = step(&arena, pass, s->kernels[k]);
        gg_arena_free(&arena);
        GG_TRY(status);
        while (next < end && next->after <= s->kernels[k]->id)
            GG_TRY(hand_over(pass, next++->index, results));
    }
    while (next < end)
        GG_TRY(hand_over(pass, next++->index, results));
    return GG_OK;
}

gg_status gg_execute(const gg_pass *pass, gg_tensor **results) {
    for (int i = 0; i < pass->wanted_count; i++)
        results[i] = NULL;
    schedule s = {.pass = pass};
    plan(&s);
    gg_status status = run(&s, results);
    if (status != GG_OK)
        gg_tensors_release(results, pass->wanted_count);
    for (int k = 0; k < s.kernel_count; k++)
        s.kernels[k]->scheduled = false;
    for (int i = 0; i < s.touched_count; i++) {
        s.touched[i]->readers = 0;
        gg_tensors_release(&s.touched[i]->held, 1);
    }
    gg_arena_free(&s.arena);
    return status;
}

// What is known of a value must last as long as that.
static void keep_known(const gg_program *program, gg_value *value, gg_tensor *tensor) {
    while (program->outer &&
           !(value->id < program->value_count && program->values[value->id] == value))
        program = program->outer;
    value->known = gg_tensor_keep(program->arena, tensor);
}

static gg_status remember(void *context, const gg_operation *kernel, gg_call *call) {
    const gg_program *program = context;
    for (int i = 0; i < kernel->output_count; i++) {
        gg_value *output = kernel->outputs[i];
        if (!output)
            continue;
        gg_tensor *tensor = call->out[i];
        if (output->fixed && gg_is_floating(output->type) && !tensor->owner)
            gg_round_each(output->type, tensor->real, tensor->real, tensor->count);
        keep_known(program, output, gg_tensor_retain(tensor));
    }
    return GG_OK;
}

gg_status gg_value_known(gg_program *program, gg_value *value, const gg_tensor **tensor) {
    if (!value->known) {
        gg_tensor *result;
        gg_pass pass = {.wanted = &value,
                        .wanted_count = 1,
                        .adjust = remember,
                        .context = program,
                        .reuse_known = true};
        GG_TRY(gg_execute(&pass, &result));
        keep_known(program, value, result);
    }
    *tensor = value->known;
    return GG_OK;
}

gg_tensor *gg_value_describe(gg_arena *arena, const gg_value *value) {
    gg_tensor *tensor = GG_NEW(arena, gg_tensor, 1);
    tensor->type = value->type;
    tensor->shape = value->shape;
    tensor->count = gg_shape_count(&value->shape);
    return tensor;
}
