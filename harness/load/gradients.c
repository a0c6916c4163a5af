// Which inputs and initializers of a case ask for a gradient.
#include "harness/load/case_yaml.h"

#include "core/base/error_list.h"
#include "core/base/map.h"
#include "reference/program/op.h"

// How the nodes of a model read each name.
typedef struct {
    gg_arena *arena;
    gg_map statistics, differentiable, other;
} readings;

static gg_status note_readings(gg_node *node, void *context) {
    readings *r = context;
    const gg_op *op;
    int version;
    bool known = gg_op_resolve(node, &op, &version) == GG_OK;
    for (int i = 0; i < node->inputs.count; i++) {
        const gg_formal *formal = known ? gg_op_formal(op, version, i) : NULL;
        unsigned kind = formal ? formal->kind : 0;
        bool stops =
            kind & (GG_NO_GRADIENT | GG_UNREAD) || (known && op->flags & GG_OP_NO_DERIVATIVE);
        gg_map_put(r->arena, stops ? &r->other : &r->differentiable, node->inputs.items[i], node);
        if (kind & GG_STATISTIC)
            gg_map_put(r->arena, &r->statistics, node->inputs.items[i], node);
    }
    return GG_OK;
}

// What no node reads can still ask for a gradient, and is then found to have none.
static bool has_derivative(const readings *r, const char *name) {
    return gg_map_get(&r->differentiable, name) || !gg_map_get(&r->other, name);
}

static bool is_parameter(const gg_loaded_case *loaded, const readings *r,
                         const gg_initializer *it) {
    for (int i = 0; i < loaded->generated_count; i++)
        if (gg_equal(loaded->generated[i].name, it->name))
            return true;
    if (!gg_is_real(it->tensor->type) || it->tensor->shape.rank == 0 ||
        gg_map_get(&r->statistics, it->name))
        return false;
    return gg_tensor_is_finite(it->tensor);
}

static gg_status check_glob(const gg_yaml *glob, const char *key, const gg_strings *names) {
    gg_suggestion nearest = {.word = glob->text};
    for (int i = 0; i < names->count; i++) {
        if (gg_glob_matches(glob->text, names->items[i]))
            return GG_OK;
        gg_suggestion_offer(&nearest, names->items[i]);
    }
    return GG_FAIL(GG_INVALID, "%s:%d: '%s' in `%s` matches no floating input or parameter%s",
                   glob->file, glob->line, glob->text, key, gg_suggestion_text(&nearest));
}

static gg_strings read_globs(const gg_loaded_case *loaded, const char *key, const gg_strings *names,
                             gg_error_list *errors) {
    const gg_yaml *node = gg_case_yaml(loaded->origin, key);
    gg_strings globs = {0};
    gg_error_list_add(errors, gg_yaml_texts(loaded->arena, node, key, &globs));
    for (int i = 0; i < globs.count; i++)
        gg_error_list_add(errors, check_glob(gg_yaml_item(node, i), key, names));
    return globs;
}

static gg_status apply_selection(gg_loaded_case *loaded, const gg_strings *floating,
                                 const gg_strings *by_default) {
    gg_arena *arena = loaded->arena;
    const gg_yaml *only = gg_case_yaml(loaded->origin, "requires_grad"),
                  *no_grad = gg_case_yaml(loaded->origin, "no_grad");
    gg_error_list errors = {0};
    gg_strings wanted = read_globs(loaded, "requires_grad", floating, &errors);
    gg_strings frozen = read_globs(loaded, "frozen", floating, &errors);
    loaded->no_grad = read_globs(loaded, "no_grad", floating, &errors);
    GG_TRY(gg_error_list_report(&errors));
    loaded->no_grad_place = no_grad ? gg_yaml_place(arena, no_grad) : NULL;
    loaded->gradients_demanded = only || no_grad || loaded->loss.output;
    const gg_strings *candidates = only ? floating : by_default;
    for (int i = 0; i < candidates->count; i++) {
        const char *name = candidates->items[i];
        if ((!only || gg_any_glob_matches(&wanted, name)) && !gg_any_glob_matches(&frozen, name))
            gg_strings_add(arena, &loaded->differentiated, name);
    }
    return GG_OK;
}

gg_status gg_select_gradients(gg_loaded_case *loaded) {
    gg_arena *arena = loaded->arena;
    const gg_graph *graph = &loaded->model.graph;
    readings r = {.arena = arena};
    gg_graph_visit(graph, note_readings, &r);
    gg_strings floating = {0}, by_default = {0};
    for (int i = 0; i < graph->input_count + graph->initializer_count; i++) {
        const gg_initializer *it =
            i < graph->input_count ? NULL : &graph->initializers[i - graph->input_count];
        const char *name = it ? it->name : graph->inputs[i].name;
        bool parameter = it && is_parameter(loaded, &r, it);
        if (parameter)
            gg_strings_add(arena, &loaded->parameters, name);
        if (!gg_is_real(it ? it->tensor->type : graph->inputs[i].type))
            continue;
        gg_strings_add(arena, &floating, name);
        if ((!it || parameter) && has_derivative(&r, name))
            gg_strings_add(arena, &by_default, name);
    }
    // A recording has chosen already.
    return loaded->data_sets ? GG_OK : apply_selection(loaded, &floating, &by_default);
}
