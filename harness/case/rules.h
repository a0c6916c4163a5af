// Tolerance rules and known failures. For each setting, the last rule that matches and has it wins.
#pragma once

#include "core/result/failure.h"
#include "harness/case/case.h"

#include <stdatomic.h>

// What a rule selects by.
typedef struct gg_subject {
    const gg_case *origin;
    const char *backend, *options;
    gg_dtype dtype;
} gg_subject;

typedef enum { GG_RULE_SHIPPED, GG_RULE_CASE, GG_RULE_USER, GG_RULE_FLAG } gg_rule_origin;

typedef struct gg_rule {
    gg_rule_origin origin;
    const char *place, *reason;
    gg_strings cases, backends, dtypes, tensors, operators; // globs; none selects everything
    gg_tolerance_value rtol, atol;
    bool declares; // its `arithmetic`
    gg_arithmetic arithmetic;

    enum { GG_KINKS_UNSET, GG_KINKS_ANY, GG_KINKS_PYTORCH } kinks;
    bool sometimes;            // a known failure that may also pass
    gg_failure failure;        // and how it fails
    atomic_bool reached, used; // its backend and type ran; it decided or could have
} gg_rule;

typedef struct gg_rules {
    gg_rule **items;
    int count;
    bool backend_is_loose; // the backend itself declares something loose for the subject
} gg_rules;

// A backend goes by its name, by "name:options", and by the labels of that.
bool gg_rule_selects(gg_rule *rule, const gg_subject *subject);
bool gg_glob_names_backend(const char *glob, const char *name, const char *options);

// `rules` all select the subject. With `named_only`, those count that name a case or are flags.
// Shipped numbers give way to `auto` if a rule or the backend declares something loose.
void gg_rules_apply(const gg_rules *rules, const char *tensor, bool named_only,
                    gg_tolerance *tolerance);

// Whether it declares more than the default arithmetic allows.
bool gg_rule_loosens(const gg_rule *rule);

// `operators` are a node's and those around it. False, and `arithmetic` is left alone, if no rule
// says.
bool gg_rules_arithmetic(const gg_rules *rules, const gg_strings *operators,
                         gg_arithmetic *arithmetic);

bool gg_rules_demand_pytorch(const gg_rules *rules, const char *op_type);
