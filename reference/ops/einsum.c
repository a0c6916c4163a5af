// Einsum: the sum, over the labels that the output lacks, of the product of the operands. As in
// NumPy, capitals are labels too, and an axis of size 1 broadcasts.
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/gemm.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"

// A symbol is a letter's code, or for an axis under an ellipsis a number below GG_MAX_RANK, aligned
// at the right. Labels number the symbols that occur, and sets of them are masks of bits.
enum { SYMBOLS = 'z' + 1, BROADCAST = -1 };

typedef struct {
    gg_shape sizes;   // of each label
    gg_shape *inputs; // the label of each axis, or BROADCAST
    gg_shape output;
} einsum_plan;

typedef struct {
    const char *at;
    int uses[SYMBOLS], label[SYMBOLS];
    int ellipsis_rank; // the largest of any input
} parser;

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Reads the symbols of one term, with an ellipsis standing for `spare` axes.
static gg_status read_term(parser *p, int spare, gg_shape *symbols) {
    *symbols = (gg_shape){0};
    for (bool dotted = false; *p->at && *p->at != ',' && !gg_starts_with(p->at, "->"); p->at++)
        if (is_letter(*p->at))
            GG_TRY(gg_shape_append(symbols, *p->at));
        else if (*p->at != ' ') {
            GG_REQUIRE(!dotted && gg_starts_with(p->at, "..."), "'%s' is not expected", p->at);
            dotted = true;
            p->at += 2;
            for (int i = 0; i < spare; i++)
                GG_TRY(gg_shape_append(symbols, GG_MAX_RANK - spare + i));
        }
    return GG_OK;
}

static gg_status read_input(parser *p, const gg_shape *shape, gg_shape *sizes, gg_shape *term) {
    const char *start = p->at;
    GG_TRY(read_term(p, 0, term));
    int spare = MAX(shape->rank - term->rank, 0);
    p->at = start;
    GG_TRY(read_term(p, spare, term));
    GG_REQUIRE(term->rank == shape->rank, "'%.*s' does not fit the shape %s", (int)(p->at - start),
               start, GG_SHAPE_TEXT(shape));
    p->ellipsis_rank = MAX(p->ellipsis_rank, spare);
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t symbol = term->dim[axis], size = shape->dim[axis];
        if (!p->uses[symbol]++) {
            if (sizes->rank == GG_MAX_RANK)
                return GG_FAIL(GG_UNSUPPORTED, "it has more than %d labels", GG_MAX_RANK);
            p->label[symbol] = sizes->rank;
            sizes->dim[sizes->rank++] = size;
        }
        term->dim[axis] = p->label[symbol];
        int64_t *known = &sizes->dim[p->label[symbol]];
        GG_REQUIRE(size == *known || size == 1 || *known == 1,
                   "axis %d of the shape %s must have size %" PRId64, axis, GG_SHAPE_TEXT(shape),
                   *known);
        *known = size == 1 ? *known : size;
    }
    return GG_OK;
}

// Without an arrow: the ellipsis, then the letters that occur once, in order.
static gg_status read_output(parser *p, gg_shape *term) {
    if (*p->at) {
        p->at += 2;
        GG_TRY(read_term(p, p->ellipsis_rank, term));
        GG_REQUIRE(!*p->at, "'%s' is not expected", p->at);
    } else
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if (symbol < GG_MAX_RANK ? p->uses[symbol] : p->uses[symbol] == 1)
                term->dim[term->rank++] = symbol;
    for (int axis = 0; axis < term->rank; axis++) {
        int symbol = (int)term->dim[axis];
        GG_REQUIRE(p->uses[symbol], "the output has '%c' twice, or no input has it", symbol);
        p->uses[symbol] = 0;
        term->dim[axis] = p->label[symbol];
    }
    return GG_OK;
}

static gg_status parse(const gg_call *call, const char *equation, einsum_plan *plan) {
    parser p = {.at = equation};
    for (int k = 0; k < call->input_count; k++) {
        GG_TRY(read_input(&p, &call->in[k]->shape, &plan->sizes, &plan->inputs[k]));
        GG_REQUIRE((*p.at == ',') == (k + 1 < call->input_count),
                   "it must have a term for each of the %d inputs", call->input_count);
        p.at += *p.at == ',';
    }
    GG_TRY(gg_shape_check(&plan->sizes));
    return read_output(&p, &plan->output);
}

static gg_status einsum_shape(gg_call *call) {
    einsum_plan *plan = GG_PLAN(call, einsum_plan);
    plan->inputs = GG_NEW(call->arena, gg_shape, call->input_count);
    const char *equation = gg_text(call, "equation");
    GG_TRY_AT(parse(call, equation, plan), "equation '%s'", equation);
    for (int k = 0; k < call->input_count; k++)
        for (int axis = 0; axis < plan->inputs[k].rank; axis++)
            if (call->in[k]->shape.dim[axis] != plan->sizes.dim[plan->inputs[k].dim[axis]])
                plan->inputs[k].dim[axis] = BROADCAST;
    gg_shape y = plan->output;
    for (int axis = 0; axis < y.rank; axis++)
        y.dim[axis] = plan->sizes.dim[y.dim[axis]];
    gg_set_output(call, 0, call->in[0]->type, &y);
    return GG_OK;
}

static unsigned labels_of(const gg_shape *term) {
    unsigned labels = 0;
    for (int axis = 0; axis < term->rank; axis++)
        labels |= term->dim[axis] == BROADCAST ? 0 : 1U << term->dim[axis];
    return labels;
}

static int64_t span_of(const einsum_plan *plan, unsigned labels) {
    int64_t span = 1;
    for (int label = 0; label < plan->sizes.rank; label++)
        span *= labels >> label & 1 ? plan->sizes.dim[label] : 1;
    return span;
}

typedef struct {
    gg_tensor *tensor;
    gg_shape term;
} operand;

// Fills `to`. A repeated label walks a diagonal, and one that `from` lacks repeats its elements.
static void rearrange(const gg_tensor *from, const gg_shape *term, const operand *to) {
    int64_t own[GG_MAX_RANK], strides[GG_MAX_RANK] = {0};
    gg_shape_strides(&from->shape, own);
    for (int axis = 0; axis < to->term.rank; axis++)
        for (int source = 0; source < term->rank; source++)
            strides[axis] += term->dim[source] == to->term.dim[axis] ? own[source] : 0;
    gg_copy_strided(from, 0, strides, &to->tensor->shape, to->tensor);
}

// A stack of matrices of zeros, with a set of labels for each of its three axes.
static gg_status new_stack(const gg_call *call, const unsigned sets[3], operand *stack) {
    const gg_shape *sizes = &((const einsum_plan *)call->plan)->sizes;
    gg_shape shape = stack->term = (gg_shape){0};
    for (int i = 0; i < 3; i++)
        for (int label = 0; label < sizes->rank; label++)
            if (sets[i] >> label & 1) {
                stack->term.dim[stack->term.rank++] = label;
                shape.dim[shape.rank++] = sizes->dim[label];
            }
    return gg_tensor_create_in(call->arena, call->out[0]->type, &shape, &stack->tensor);
}

// Multiplies `total` by input `index`, and sums over the labels that nothing later needs.
static gg_status contract(const gg_call *call, int index, operand *total) {
    const einsum_plan *plan = call->plan;
    unsigned left = labels_of(&total->term), right = labels_of(&plan->inputs[index]);
    unsigned needed = labels_of(&plan->output);
    for (int later = index + 1; later < call->input_count; later++)
        needed |= labels_of(&plan->inputs[later]);
    unsigned batch = left & right & needed, rows = left & ~right & needed,
             columns = ~left & right & needed, summed = (left | right) & ~needed;
    operand a, b;
    GG_TRY(new_stack(call, (unsigned[]){batch, rows, summed}, &a));
    GG_TRY(new_stack(call, (unsigned[]){batch, summed, columns}, &b));
    rearrange(total->tensor, &total->term, &a);
    rearrange(call->in[index], &plan->inputs[index], &b);
    GG_TRY(new_stack(call, (unsigned[]){batch, rows, columns}, total));
    int64_t m = span_of(plan, rows), n = span_of(plan, columns), k = span_of(plan, summed);
    for (int64_t i = 0, count = span_of(plan, batch); i < count; i++)
        GG_TRY(gg_gemm_typed(a.tensor->type, &(gg_product){m,
                                                           n,
                                                           k,
                                                           {a.tensor->real + i * m * k, k, 1},
                                                           {b.tensor->real + i * k * n, n, 1},
                                                           total->tensor->real + i * m * n,
                                                           n}));
    return GG_OK;
}

static gg_status einsum_forward(gg_call *call) {
    const einsum_plan *plan = call->plan;
    if (!gg_shape_count(&plan->sizes))
        return GG_OK;
    operand total;
    GG_TRY(new_stack(call, (unsigned[3]){0}, &total));
    total.tensor->elements[0] =
        gg_is_floating(total.tensor->type) ? (gg_element){.real = 1} : (gg_element){.integer = 1};
    for (int k = 0; k < call->input_count; k++)
        GG_TRY(contract(call, k, &total));
    rearrange(total.tensor, &total.term, &(operand){call->out[0], plan->output});
    return GG_OK;
}

static int64_t term_count(const gg_call *call) {
    const einsum_plan *plan = call->plan;
    return span_of(plan, ~labels_of(&plan->output));
}

static gg_status einsum_bound(const gg_call *call, gg_tensor **scale) {
    return gg_bound_sum(call, term_count(call), scale);
}

static gg_status einsum_terms(const gg_call *call, gg_terms *terms) {
    *terms = (gg_terms){.count = term_count(call),
                        .are_products = call->input_count > 1,
                        .is_finished = call->input_count > 2};
    return gg_square_terms(call, 1, terms);
}

// Writes a term's letters, and returns the shape that goes with them.
static gg_shape spell(const einsum_plan *plan, const gg_shape *term, char **text) {
    gg_shape shape = {0};
    for (int axis = 0; axis < term->rank; axis++)
        if (term->dim[axis] != BROADCAST) {
            *(*text)++ = (char)('a' + term->dim[axis]);
            shape.dim[shape.rank++] = plan->sizes.dim[term->dim[axis]];
        }
    return shape;
}

// The Einsum of dy and the other inputs, in a shape that broadcasts to that of input k. It has
// each label once, and only if another operand has it too.
static gg_value *contract_others(gg_builder *b, const gg_backward *g, int k) {
    const einsum_plan *plan = g->call->plan;
    int count = g->call->input_count;
    gg_value **operands = GG_NEW(b->arena, gg_value *, count);
    char *equation = GG_NEW(b->arena, char, (count + 1) * (int64_t)(GG_MAX_RANK + 2)),
         *end = equation;
    unsigned available = 0;
    for (int i = 0; i < count; i++) {
        const gg_shape *term = i == k ? &plan->output : &plan->inputs[i];
        gg_shape shape = spell(plan, term, &end);
        operands[i] = gg_reshape(b, i == k ? g->dy[0] : g->x[i], &shape);
        available |= labels_of(term);
        end = stpcpy(end, i + 1 < count ? "," : "->");
    }
    gg_shape term = plan->inputs[k], shape = g->x[k]->shape;
    for (int axis = 0; axis < term.rank; axis++)
        if (term.dim[axis] != BROADCAST && available >> term.dim[axis] & 1)
            available &= ~(1U << term.dim[axis]);
        else {
            term.dim[axis] = BROADCAST;
            shape.dim[axis] = 1;
        }
    spell(plan, &term, &end);
    gg_value *product = gg_emit(b, "Einsum", (gg_values){operands, count},
                                GG_WITH(GG_A_TEXT("equation", equation)));
    return gg_reshape(b, product, &shape);
}

// An input with a repeated label has a gradient only on that diagonal.
static void einsum_gradient(gg_builder *b, gg_backward *g) {
    const einsum_plan *plan = g->call->plan;
    for (int k = 0; k < g->call->input_count; k++) {
        if (!g->wants[k])
            continue;
        const gg_shape *term = &plan->inputs[k], *shape = &g->x[k]->shape;
        gg_value *dx = contract_others(b, g, k);
        for (int axis = 0; axis < term->rank; axis++)
            for (int earlier = 0; earlier < axis; earlier++)
                if (term->dim[axis] != BROADCAST && term->dim[axis] == term->dim[earlier])
                    dx = gg_only_where(b, gg_diagonal(b, shape, earlier, axis), dx);
        g->dx[k] = gg_expand(b, dx, shape);
    }
}

// Up to three terms of up to three letters, and some of those letters in any order.
static const char *any_equation(gg_fuzz *f) {
    char *equation = GG_NEW(f->arena, char, 32), *end = equation;
    for (int64_t k = 0, terms = gg_fuzz_random(f, "terms", 0, 1, 3); k < terms; k++) {
        for (int64_t i = 0, rank = gg_fuzz_random(f, "rank", k, 1, 3); i < rank; i++)
            *end++ = (char)('i' + gg_fuzz_random(f, "letter", 3 * k + i, 0, 3));
        end = stpcpy(end, k + 1 < terms ? "," : "->");
    }
    int64_t order[4];
    gg_fuzz_shuffle(f, "output", GG_COUNT(order), order);
    for (int64_t i = 0, rank = gg_fuzz_random(f, "output rank", 0, 0, GG_COUNT(order)); i < rank;
         i++)
        if (strchr(equation, (int)('i' + order[i])))
            *end++ = (char)('i' + order[i]);
    return equation;
}

static void einsum_fuzz(gg_fuzz *f) {
    const char *equation =
        gg_pick(f, "equation",
                "ij,jk->ik|ij,kj->ik|ji,jk->ki|ij,jk|kj,ji|ij,j->i|i,i|i,j->ij|ij,ij->ij|ij,ij->|"
                "ij,ji->i|bij,bjk->bik|"
                "bikd,bjkd->bkij|...ij,...jk->...ik|...ij,jk|i...,i...->...|ij,jk,kl->il|ij,kl->il|"
                ",ij->ij|iJ, Jk -> ki|"
                "ij->ji|ji|Ba|ijk->kij|ij->i|ijk->j|...i->...|ii->i|ii|...ii->...i|iji->j|any");
    equation = gg_equal(equation, "any") ? any_equation(f) : equation;
    gg_fuzz_set(f, GG_A_TEXT("equation", equation));
    gg_shape shape = {0};
    double work = 1;
    for (const char *at = equation;; at++) {
        bool is_dots = gg_starts_with(at, "...");
        if (is_letter(*at) || is_dots) {
            int64_t size =
                gg_pick_size(f, is_dots ? "batch" : gg_format(f->arena, "size of %c", *at));
            work *= strchr(equation, *at) == at ? (double)size : 1;
            if (is_dots && gg_pick_flag(f, "two axes under the ellipsis"))
                shape.dim[shape.rank++] = 2;
            bool broadcasts =
                is_dots && f->inputs.count && gg_pick_flag(f, "a batch that broadcasts");
            shape.dim[shape.rank++] = broadcasts ? 1 : size;
        } else if (!*at || *at == ',' || *at == '-') {
            gg_fuzz_input(f, "Inputs", shape, &gg_summed_values);
            shape.rank = 0;
            if (*at != ',')
                break;
        }
    }
    gg_fuzz_spend(f, 4 * work * f->inputs.count);
}

const gg_op gg_op_einsum = {
    .name = "Einsum",
    .versions = {12, 28},
    .types = GG_NUMBERS,
    .inputs = {{"Inputs", GG_T | GG_VARIADIC}},
    .attributes = {{"equation", GG_TEXT, .required = true}},
    .shape = einsum_shape,
    .forward = einsum_forward,
    .gradient = einsum_gradient,
    .bound = einsum_bound,
    .terms = einsum_terms,
    .fuzz = einsum_fuzz,
    .fuzz_types = GG_WIDE_NUMBERS, // sums of narrower integers would overflow
};
