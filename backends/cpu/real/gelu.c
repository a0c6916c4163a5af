// Gelu: y = x P(x), where P is the normal distribution function or its approximation by tanh.
#include "cpu/real/real.h"

static const number cubic = (number)0.044715;
static const number root_2_over_pi = (number)(M_2_SQRTPI * M_SQRT1_2);

// erfc does not cancel in the left tail, as 1 + erf does.
static number normal_distribution(number x) {
    return erfc(-x * (number)M_SQRT1_2) / 2;
}

static number exact(const gg_cpu_point *p) {
    return p->x * normal_distribution(p->x);
}

static number exact_gradient(const gg_cpu_point *p) {
    number density = root_2_over_pi / 2 * exp(-p->x * p->x / 2);
    return p->dy * (normal_distribution(p->x) + p->x * density);
}

// (1 + tanh z) / 2 = sigmoid(2 z); this is 2 z.
static number logit(number x) {
    return 2 * root_2_over_pi * (x + cubic * x * x * x);
}

static number approximate(const gg_cpu_point *p) {
    return p->x * gg_cpu_sigmoid(logit(p->x));
}

static number approximate_gradient(const gg_cpu_point *p) {
    number x = p->x, below = gg_cpu_sigmoid(logit(x)), tail = x * below * gg_cpu_sigmoid(-logit(x));
    if (isinf(x))
        return p->dy * below;
    return p->dy * (below + 2 * root_2_over_pi * (tail + 3 * cubic * tail * x * x));
}

static const gg_cpu_op forms[] = {
    {.detail = &(gg_cpu_unary){exact, exact_gradient}},
    {.detail = &(gg_cpu_unary){approximate, approximate_gradient}},
};

static int form_of(const gg_backend_node *node) {
    return gg_cpu_choice(node, "approximate", "none tanh");
}

static bool knows_form(const gg_backend_node *node) {
    return form_of(node) >= 0;
}

static void gelu_forward(gg_cpu_call *call) {
    call->op = &forms[form_of(call->node)];
    gg_cpu_unary_forward(call);
}

static void gelu_backward(gg_cpu_call *call) {
    call->op = &forms[form_of(call->node)];
    gg_cpu_unary_backward(call);
}

const gg_cpu_op GG_TYPED(gg_cpu_gelu_ops)[] = {
    {"Gelu", 20, gelu_forward, gelu_backward, NULL, GG_CPU_ELEMENTWISE_BOTH_WAYS, "approximate",
     .accepts = knows_form},
    {0},
};
