// The tensors of a round as .npy files.
#include "harness/judge/judge.h"

#include "core/formats/npy.h"

#include <string.h>

// `name` is "loss", or a folder, a slash and a user's name.
gg_status gg_dump_tensor(gg_arena *arena, const char *folder, const char *name,
                         const gg_tensor *tensor, bool exact) {
    if (!tensor)
        return GG_OK;
    const char *slash = strchr(name, '/'), *own = slash ? slash + 1 : name;
    const char *file = gg_escape_file_name(arena, own);
    GG_TRY(gg_tensors_widen(arena, (gg_tensor **)&tensor, exact));
    gg_tensor shown = {.type = exact && gg_is_floating(tensor->type) ? GG_FLOAT64 : tensor->type,
                       .shape = tensor->shape,
                       .count = tensor->count,
                       .elements = tensor->elements,
                       .packed = tensor->packed};
    return gg_npy_write(gg_format(arena, "%s/%.*s%s.npy", folder, (int)(own - name), name, file),
                        &shown);
}

static gg_status dump_given(const gg_round_record *record, const char *folder, const char *kind,
                            const char *name, const gg_value *value) {
    return gg_dump_tensor(record->traced.arena, folder,
                          gg_format(record->traced.arena, "%s/%s", kind, name),
                          value ? value->given : NULL, false);
}

gg_status gg_dump_round(const char *folder, const gg_round_record *record) {
    const gg_traced_case *traced = &record->traced;
    const gg_strings *parameters = &traced->loaded->parameters;
    for (int i = 0; i < traced->inputs.count; i++)
        GG_TRY(
            dump_given(record, folder, "input", traced->inputs.names[i], traced->inputs.values[i]));
    for (int i = 0; i < parameters->count; i++)
        GG_TRY(dump_given(record, folder, "param", parameters->items[i],
                          gg_scope_find(traced->scope, parameters->items[i])));
    if (traced->loss_target)
        GG_TRY(dump_given(record, folder, "input", traced->loss_target->name, traced->loss_target));
    for (int i = 0; !traced->loss && i < traced->outputs.count; i++)
        GG_TRY(dump_given(record, folder, "cotangent", traced->outputs.names[i],
                          traced->cotangents[i]));
    const gg_device_run *run = &record->run;
    const char *expected = gg_format(traced->arena, "%s/expected", folder);
    for (int i = 0; i < traced->target_count; i++) {
        GG_TRY(gg_dump_tensor(record->traced.arena, folder, traced->targets[i].name, run->actual[i],
                              run->is_reference));
        if (record->verdict.expected && record->verdict.tensors[i].compared)
            GG_TRY(gg_dump_tensor(record->traced.arena, expected, traced->targets[i].name,
                                  record->verdict.expected[i], true));
    }
    return GG_OK;
}
