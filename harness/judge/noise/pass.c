// A kernel's result is moved by the error of its arithmetic. Its rounding is drawn anew at each
// use, since a fused kernel may compute or round it again: two copies then do not cancel.
#include "harness/judge/noise/pass.h"

#include "harness/judge/noise/hidden_branches.h"
#include "harness/judge/noise/jitter.h"
#include "harness/judge/noise/special_values.h"
#include "reference/program/bound.h"

#include <float.h>
#include <sys/param.h>

// What a pass knows of a value besides its elements.
typedef struct {
    gg_format_bits format;       // in which it is rounded; the precision is 0 if it is exact
    const gg_operation *made_in; // the top-level operation that last did arithmetic on it
    gg_tensor *widths;           // of a sum, which may be rounded at the size of its terms
    gg_tensor *other;            // of a mask or an index: what it is on the other hidden branches
    bool is_only_cast;           // its format is that of a Cast, which a runtime may put off
} trace;

typedef struct {
    const gg_noise_plan *plan;
    const gg_pass_context *context;
    gg_draws draws;
    trace *traces;   // by value
    bool *is_wanted; // likewise
    gg_pass_request *request;
} state;

static gg_draws draws_for(const state *s, const char *purpose, int id, int index) {
    gg_key key =
        gg_key_number(gg_key_name(s->draws.key, purpose), (uint64_t)id << 32 | (uint64_t)index);
    return (gg_draws){key, s->draws.are_shared};
}

static gg_format_bits format_of(const state *s, gg_dtype type) {
    if (s->context->float64 || type == GG_FLOAT64)
        return (gg_format_bits){.precision = GG_FLOAT32_BITS,
                                .min_exponent =
                                    s->context->float64 ? DBL_MIN_EXP - 1 : FLT_MIN_EXP - 1};
    const gg_dtype_info *info = gg_dtype_describe(type);
    return (gg_format_bits){info->precision, info->min_exponent, .flushes = type != GG_FLOAT16};
}

// The outermost operation around a kernel that the backend ran whole, or the kernel itself.
static const gg_operation *whole_around(const state *s, const gg_operation *kernel) {
    if (s->plan->node)
        return s->plan->node;
    while (kernel->parent && s->context->ran_on[kernel->parent->id] != GG_RAN_IN_PARTS)
        kernel = kernel->parent;
    return kernel;
}

// The reference's rules compute some steps of a half type in float32. A backend need not.
static int intermediate_bits(const state *s, const gg_operation *kernel,
                             const gg_arithmetic *arithmetic) {
    const gg_operation *whole = whole_around(s, kernel);
    const gg_value *first = whole->input_count ? whole->inputs[0] : NULL;
    if (arithmetic->intermediate_bits)
        return MIN(arithmetic->intermediate_bits, GG_FLOAT32_BITS);
    return whole != kernel && first && gg_is_real(first->type) ? format_of(s, first->type).precision
                                                               : GG_FLOAT32_BITS;
}

// Whether the output is input 0 in the same order, so that it can go on as the same value.
static bool passes_through(const gg_operation *kernel) {
    const gg_call *call = &kernel->call;
    return call->op->flags & GG_OP_RELABEL ||
           (call->emitted && gg_equal(call->op->name, "Cast") &&
            gg_is_real(kernel->inputs[0]->type) && gg_is_real(kernel->outputs[0]->type));
}

// A Cast there and straight back asks for the rounding, so that one cannot be put off.
static bool casts_back(const state *s, const gg_operation *kernel) {
    return gg_starts_with(kernel->call.op->name, "Cast") && !kernel->call.emitted &&
           s->traces[kernel->inputs[0]->id].is_only_cast;
}

static const trace *trace_at(const state *s, const gg_operation *kernel, int k) {
    bool is_read = kernel->inputs[k] && !gg_input_is(&kernel->call, k, GG_SHAPING | GG_UNREAD);
    return is_read && !casts_back(s, kernel) ? &s->traces[kernel->inputs[k]->id] : NULL;
}

static gg_status prepare(void *data, gg_arena *arena, const gg_operation *kernel,
                         gg_tensor **inputs) {
    const state *s = data;
    if (casts_back(s, kernel)) {
        GG_TRY(gg_tensor_rounded(inputs[0], &inputs[0]));
        gg_tensor_keep(arena, inputs[0]);
    }
    bool only_moves = kernel->call.op->bound == gg_bound_exact && !kernel->call.op->kink_distance;
    for (int k = 0; !passes_through(kernel) && k < kernel->input_count; k++) {
        const trace *t = trace_at(s, kernel, k);
        if (!t || !t->format.precision || (only_moves && !t->widths))
            continue;
        const gg_tensor *x = inputs[k];
        GG_TRY(gg_tensor_allocate(x->type, &x->shape, &inputs[k]));
        gg_tensor_keep(arena, inputs[k]);
        gg_jitter(x, t->format, t->widths ? t->widths->real : NULL,
                  draws_for(s, "use", kernel->id, k), inputs[k]);
    }
    return GG_OK;
}

// What a kernel's inputs come to: the coarsest rounding, and the latest arithmetic.
static trace inherited(const state *s, const gg_operation *kernel) {
    trace all = {0};
    for (int k = 0; k < kernel->input_count; k++) {
        const trace *t = trace_at(s, kernel, k);
        if (!t)
            continue;
        if (t->format.precision &&
            (!all.format.precision || t->format.precision < all.format.precision))
            all.format = t->format;
        if (t->made_in && (!all.made_in || t->made_in->id > all.made_in->id))
            all.made_in = t->made_in;
    }
    return all;
}

static bool is_hidden(const state *s, const gg_operation *kernel, const trace *inputs) {
    const gg_operation *whole = whole_around(s, kernel);
    gg_hiding hiding = s->plan->hiding;
    if (!inputs->made_in || s->context->float64)
        return false;
    bool is_fed = gg_operation_is_backward(kernel) && !gg_operation_is_backward(inputs->made_in);
    return hiding == GG_HIDDEN_EVERYWHERE || (hiding == GG_HIDDEN_IN_FORWARD && !is_fed) ||
           (hiding != GG_NOTHING_HIDDEN && whole != kernel && inputs->made_in == whole);
}

// A mask or an index that is in doubt passes its doubt on, until it reaches a floating result.
static void run_on_others(const state *s, const gg_operation *kernel, const gg_call *call,
                          gg_tensor **others) {
    const gg_tensor **inputs =
        gg_arena_copy(call->arena, call->in, call->input_count, sizeof(gg_tensor *));
    bool any = false;
    for (int k = 0; k < kernel->input_count; k++) {
        const gg_tensor *other = kernel->inputs[k] ? s->traces[kernel->inputs[k]->id].other : NULL;
        if (other && !gg_input_is(call, k, GG_SHAPING | GG_UNREAD)) {
            inputs[k] = other;
            any = true;
        }
    }
    gg_call again;
    if (any && gg_reevaluate(call, inputs, &again) == GG_OK)
        for (int k = 0; k < kernel->output_count; k++)
            others[k] = again.out[k];
}

static bool is_wanted(const state *s, const gg_value *value) {
    return value && s->is_wanted[value->id];
}

static void take_branches(const state *s, const gg_operation *kernel, gg_call *call,
                          const trace *inputs) {
    gg_tensor **others = GG_NEW(call->arena, gg_tensor *, kernel->output_count);
    const gg_branch *branch = call->op->kink_distance ? s->plan->follow[kernel->id] : NULL;
    if (branch)
        gg_follow(call, kernel, branch);
    bool hidden = branch && is_hidden(s, kernel, inputs);
    s->request->hides |= hidden;
    if (hidden)
        gg_other_branches(call, branch, draws_for(s, "side", kernel->id, 0).key, others);
    else
        run_on_others(s, kernel, call, others);
    for (int k = 0; hidden && k < kernel->output_count; k++)
        if (others[k] && !is_wanted(s, kernel->outputs[k]))
            gg_temper_codes(call->out[k], others[k]);
    for (int k = 0; k < kernel->output_count; k++)
        if (kernel->outputs[k] && others[k] && !gg_is_real(call->out[k]->type))
            s->traces[kernel->outputs[k]->id].other = gg_tensor_retain(others[k]);
        else if (kernel->outputs[k] && others[k] && !call->out[k]->owner)
            gg_blend_branches(call->out[k], others[k], draws_for(s, "blend", kernel->id, k));
}

// Arithmetic on masks and positions is exact, and must stay so: 1 - mask may be scaled by -3e38.
static bool only_counts(const gg_call *call, const gg_tensor *y, gg_format_bits format) {
    double largest = gg_power_of_two(format.precision);
    bool counts = call->op->bound == gg_bound_rounded || call->op->terms ||
                  gg_equal(call->op->name, "CumSum");
    for (int k = -1; counts && k < call->input_count; k++) {
        const gg_tensor *x = k < 0 ? y : call->in[k];
        for (int64_t i = 0; counts && x && x->real && gg_is_real(x->type) && i < x->count; i++)
            counts = fabs(x->real[i]) <= largest && x->real[i] == (double)(int64_t)x->real[i];
    }
    return counts;
}

// Whether its bound says that it computes, and does not only choose, convert or leave open.
static bool computes(const gg_call *call, const gg_tensor *y, const gg_kernel_error *error) {
    if (!error->rounding)
        return call->op->bound == gg_bound_rounded;
    for (int64_t i = 0; i < y->count; i++)
        if (error->rounding[i] > 0 && error->rounding[i] < INFINITY)
            return !call->op->kink_distance || !gg_equal(call->op->name, "Cast");
    return false;
}

// Every other pass takes the other special values, which leaves their elements open.
static gg_status take_special_values(const state *s, const gg_arithmetic *arithmetic,
                                     gg_call *call) {
    gg_tensor *other = NULL;
    if (!s->draws.are_shared)
        GG_TRY(gg_other_special_values(call, arithmetic, &other));
    call->out[0] = other ? other : call->out[0];
    return GG_OK;
}

// Autograd stores the gradient of a broadcast operand at full size, and sums it afterwards.
static bool is_yet_to_be_summed(const gg_value *value) {
    const gg_operation *step = value->producer ? value->producer->parent : NULL;
    const gg_op *op = step && step->role == GG_BACKWARD ? step->forward->call.op : NULL;
    if (!op || !(op->flags & GG_OP_ELEMENTWISE || gg_equal(op->name, "MatMul")))
        return false;
    for (int i = 0; i < step->body.count; i++)
        if (step->body.items[i]->role == GG_KERNEL &&
            gg_equal(step->body.items[i]->call.op->name, "ReduceSum") &&
            step->body.items[i]->inputs[0] == value)
            return true;
    return false;
}

static void overflow_if_stored(const state *s, const gg_value *value, gg_tensor *y) {
    bool is_stored =
        (s->context->stored && s->context->stored[value->id]) || is_yet_to_be_summed(value);
    if (!is_stored || s->context->float64)
        return;
    double largest = gg_dtype_describe(value->type)->largest;
    if (gg_tensor_peak(y) <= largest)
        return;
    for (int64_t i = 0; i < y->count; i++)
        if (fabs(y->real[i]) > largest)
            y->real[i] = gg_round(value->type, y->real[i]);
}

// A runtime that computes a half type in float32 may drop a Cast to it, and the one back that it
// would need. The next node then sees the value as it was.
static bool may_stay_wide(const state *s, const gg_operation *kernel, const gg_call *call) {
    const gg_tensor *x = call->in[0], *y = call->out[0];
    bool is_unseen = s->plan->hiding >= GG_HIDDEN_IN_FORWARD || whole_around(s, kernel) != kernel;
    if (!is_unseen || !gg_starts_with(call->op->name, "Cast") || gg_dtype_bytes(y->type) != 2 ||
        is_wanted(s, kernel->outputs[0]))
        return false;
    for (int64_t i = 0; i < y->count; i++)
        if (fabs(gg_tensor_at(x, i) - gg_round(y->type, gg_tensor_at(x, i))) > 0)
            return true;
    return false;
}

// In every other pass it stays just as it was, since a result may be nothing but that rounding.
static trace put_off_cast(const state *s, gg_call *call, trace t) {
    for (int64_t i = 0; s->draws.are_shared && i < call->out[0]->count; i++)
        call->out[0]->real[i] = gg_tensor_at(call->in[0], i);
    t.is_only_cast = true;
    return t;
}

static gg_status perturb(const state *s, const gg_operation *kernel, gg_call *call,
                         const trace *inputs) {
    gg_arithmetic arithmetic = gg_arithmetic_at(s->context, kernel);
    int narrowest = intermediate_bits(s, kernel, &arithmetic);
    gg_dtype type =
        call->out[0] && gg_is_real(call->out[0]->type) ? call->out[0]->type : GG_FLOAT32;
    int bits = format_of(s, type).precision;
    gg_kernel_error *errors;
    GG_TRY(gg_kernel_errors(call, &arithmetic,
                            arithmetic.intermediate_bits ? bits : MIN(bits, narrowest), &errors));
    GG_TRY(take_special_values(s, &arithmetic, call));
    for (int k = 0; k < kernel->output_count; k++) {
        const gg_value *value = kernel->outputs[k];
        gg_tensor *y = call->out[k];
        if (!value || !gg_is_real(y->type) || y->owner)
            continue;
        trace *t = &s->traces[value->id];
        gg_format_bits format = format_of(s, y->type);
        format.precision = MIN(format.precision, narrowest);
        *t = *inputs;
        if (!inputs->format.precision && !errors[k].lean && only_counts(call, y, format))
            continue;
        if (computes(call, y, &errors[k]))
            *t = (trace){.format = format, .made_in = whole_around(s, kernel)};
        else if (may_stay_wide(s, kernel, call))
            *t = put_off_cast(s, call, (trace){.format = format, .made_in = inputs->made_in});
        if (errors[k].terms)
            GG_TRY(gg_widths_of_sum(y, &errors[k], t->format, &t->widths));
        gg_jitter_by(y, &errors[k], draws_for(s, "result", kernel->id, k));
        overflow_if_stored(s, value, y);
    }
    return GG_OK;
}

// A value that is cast to a narrower type takes its rounding, unless it holds only whole numbers.
static void pass_on(const state *s, const gg_operation *kernel, const gg_call *call) {
    const trace *from = &s->traces[kernel->inputs[0]->id];
    trace *to = &s->traces[kernel->outputs[0]->id];
    gg_tensor *y = call->out[0];
    if (!gg_is_real(y->type))
        return;
    *to = *from;
    to->widths = gg_tensor_retain(from->widths);
    to->is_only_cast = false;
    gg_format_bits own = format_of(s, y->type), source = format_of(s, call->in[0]->type);
    if (own.precision < source.precision &&
        (from->format.precision || gg_rounding_changes(y->type, y->real, y->count)))
        to->format = own;
    if (!y->owner)
        overflow_if_stored(s, kernel->outputs[0], y);
}

static void forget(trace *t) {
    gg_tensors_release(&t->widths, 1);
    gg_tensors_release(&t->other, 1);
}

static gg_status adjust(void *data, const gg_operation *kernel, gg_call *call) {
    const state *s = data;
    trace inputs = inherited(s, kernel);
    take_branches(s, kernel, call, &inputs);
    GG_TRY(gg_add_shifts(s->context, kernel, call));
    if (passes_through(kernel))
        pass_on(s, kernel, call);
    else
        GG_TRY(perturb(s, kernel, call, &inputs));
    for (int k = 0; k < kernel->input_count; k++)
        if (kernel->inputs[k] && kernel->inputs[k]->readers == 1 &&
            !gg_input_is(call, k, GG_SHAPING | GG_UNREAD))
            forget(&s->traces[kernel->inputs[k]->id]);
    return GG_OK;
}

// A constant that its type cannot hold is rounded once, for all its uses and all its copies.
static gg_status load(void *data, const gg_value *value, gg_tensor **tensor) {
    const state *s = data;
    const gg_tensor *x = value->given;
    gg_dtype held = s->context->float64 || value->type == GG_FLOAT64 ? GG_FLOAT32 : value->type;
    if (!gg_is_real(value->type) || x->packed || !gg_rounding_changes(held, x->real, x->count)) {
        *tensor = gg_tensor_retain(x);
        return GG_OK;
    }
    GG_TRY(gg_tensor_create(x->type, &x->shape, tensor));
    gg_draws draws = {draws_for(s, "constant", value->id, 0).key, .are_shared = true};
    gg_jitter(x, format_of(s, value->type), NULL, draws, *tensor);
    for (int64_t i = 0; i < x->count; i++)
        if (gg_round(held, x->real[i]) == x->real[i])
            (*tensor)->real[i] = x->real[i];
    overflow_if_stored(s, value, *tensor);
    return GG_OK;
}

// A backward kernel may work from other forms of its node's values than the reference does, such as
// from x where the rule reads y. So they count as rounded; of a composite, only the results do.
static void round_saved_values(const state *s) {
    const gg_operation *step = s->plan->node;
    if (!step || step->role != GG_BACKWARD)
        return;
    const gg_operation *node = step->forward;
    for (int k = node->role == GG_KERNEL ? 0 : node->input_count;
         k < step->input_count - node->output_count; k++) {
        const gg_value *value = step->inputs[k];
        if (value && gg_is_real(value->type) && !value->known)
            s->traces[value->id].format = format_of(s, value->type);
    }
}

static gg_status deliver(void *data, int index, gg_tensor *result) {
    const state *s = data;
    const trace *t = &s->traces[s->plan->pass.wanted[index]->id];
    s->request->is_rounded[index] = t->format.precision > 0;
    s->request->results[index] = gg_tensor_retain(t->other ? t->other : result);
    if (s->request->take)
        s->request->take(s->request, index);
    return GG_OK;
}

// Float64 cannot show its own rounding, so it is perturbed at 24 bits and its errors are scaled
// down.
static gg_status run_pass(const void *context, gg_pass_request *request) {
    const gg_noise_plan *plan = context;
    int number = request->number;
    const gg_program *program = plan->context->program;
    gg_arena arena = {0};
    state s = {.plan = plan,
               .request = request,
               .context = plan->context,
               .draws = {gg_key_number(gg_key_name(plan->context->key, "noise"), (uint64_t)number),
                         .are_shared = number % 2},
               .traces = GG_NEW(&arena, trace, program->value_count),
               .is_wanted = GG_NEW(&arena, bool, program->value_count)};
    round_saved_values(&s);
    gg_pass pass = plan->pass;
    gg_value **wanted = GG_NEW(&arena, gg_value *, pass.wanted_count);
    for (int i = 0; i < pass.wanted_count; i++) {
        wanted[i] = request->wanted[i] ? pass.wanted[i] : NULL;
        if (pass.wanted[i])
            s.is_wanted[pass.wanted[i]->id] = true;
    }
    pass.wanted = wanted;
    request->scale = plan->context->float64 ? 0x1p-29 : 1;
    pass.prepare = prepare;
    pass.adjust = adjust;
    pass.load = load;
    pass.context = &s;
    pass.deliver = deliver;
    pass.recipient = &s;
    gg_status status = gg_execute(&pass, GG_NEW(&arena, gg_tensor *, pass.wanted_count));
    if (status != GG_OK)
        gg_tensors_release(request->results, pass.wanted_count);
    for (int i = 0; i < program->value_count; i++)
        if (s.traces[i].widths || s.traces[i].other)
            forget(&s.traces[i]);
    gg_arena_free(&arena);
    return status;
}

gg_noise_source gg_source_of(const gg_noise_plan *plan) {
    return (gg_noise_source){run_pass, plan, plan->pass.wanted_count};
}
