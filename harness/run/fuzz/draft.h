// A whole case from its choices, and its YAML.
#pragma once

#include "reference/fuzz/choices.h"

// What the cases of one series are of.
typedef struct gg_fuzz_subject {
    const gg_op *op; // NULL for graphs
    unsigned dtypes; // that they may run in; 0 for any

    // A graph holds one of these, if there are any.
    const gg_op **wanted;
    int wanted_count;
} gg_fuzz_subject;

typedef struct gg_draft {
    gg_fuzz f;

    // What is left once the nodes that shrinking has cut out are gone.
    gg_fuzz_node **nodes;
    int node_count;
    gg_fuzz_tensors inputs, outputs; // the constants are among the inputs

    bool has_gradients;
    gg_fuzz_tensors frozen;
    int64_t rounds;
} gg_draft;

// Readies a draft, which must stay where it is. Its key, choices and coverage may then be set.
void gg_draft_start(gg_draft *draft, gg_arena *arena, double most_work);

// Fails if the choices give no valid case, or one that costs too much.
gg_status gg_draft_draw(gg_draft *draft, const gg_fuzz_subject *subject);

// Numbers the results from y1 on, and names each input for its role alone. Its data then differs.
void gg_draft_rename(gg_draft *draft);

// The operators of its nodes, each once.
gg_strings gg_draft_operators(gg_arena *arena, const gg_draft *draft);

// One entry of a list of cases (yaml.c).
const char *gg_draft_yaml(gg_arena *arena, const gg_draft *draft, const char *name, int64_t seed);

// Those that its T is drawn from; the floats for NULL.
unsigned gg_fuzz_types_of(const gg_op *op);

// The steps of a graph (graphs/).
void gg_fuzz_graph(gg_fuzz *f, const gg_fuzz_subject *subject);
