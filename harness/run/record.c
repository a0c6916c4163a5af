// Writing a recorded case.
#include "harness/run/record.h"

#include "core/formats/onnx.h"

#include <string.h>
#include <unistd.h>

// A model begins with its IR version, and then its producer's name.
static bool is_ours(gg_arena *arena, const char *path) {
    static const char producer[] = "\x12\x08gradgate";
    gg_bytes bytes;
    bool is_read = gg_file_read(arena, path, &bytes) == GG_OK;
    gg_file_release(path);
    return is_read && bytes.size > 2 + sizeof producer &&
           memcmp(bytes.data + 2, producer, sizeof producer - 1) == 0;
}

static bool is_data_file(const char *name) {
    static const char *const stems[] = {"input_", "output_", "output_grad_", "grad_"};
    for (int i = 0; i < GG_COUNT(stems); i++) {
        const char *number = gg_starts_with(name, stems[i]) ? name + strlen(stems[i]) : "";
        size_t digits = strspn(number, "0123456789");
        if (digits && gg_equal(number + digits, ".pb"))
            return true;
    }
    return false;
}

// Files of an earlier recording would otherwise be read as part of the new one.
static gg_status clear_recording(gg_arena *arena, const char *folder) {
    const char *model = gg_path_join(arena, folder, "model.onnx");
    gg_strings sets, files;
    if (!gg_is_file(model))
        return GG_OK;
    GG_TRY(gg_file_check_output(model));
    GG_REQUIRE(is_ours(arena, model),
               "%s: gradgate did not write this model, and will not replace it", model);
    GG_TRY(gg_folder_list(arena, folder, &sets));
    for (int k = 0; k < sets.count; k++) {
        const char *set = gg_path_join(arena, folder, sets.items[k]);
        if (!gg_starts_with(sets.items[k], "test_data_set_"))
            continue;
        GG_TRY(gg_folder_list(arena, set, &files));
        for (int i = 0; i < files.count; i++)
            if (is_data_file(files.items[i]))
                unlink(gg_path_join(arena, set, files.items[i]));
        rmdir(set);
    }
    unlink(model);
    return GG_OK;
}

void gg_record_discard(const char *folder) {
    gg_arena arena = {0};
    gg_saved_error error = gg_error_save(&arena);
    clear_recording(&arena, folder);
    gg_error_restore(error);
    gg_arena_free(&arena);
}

gg_status gg_record_model(const char *folder, const gg_model *model) {
    gg_arena arena = {0};
    gg_status status = clear_recording(&arena, folder);
    if (status == GG_OK)
        status = gg_onnx_write_model(gg_path_join(&arena, folder, "model.onnx"), model);
    gg_arena_free(&arena);
    return status;
}

static gg_tensor *as_float64(gg_arena *arena, const gg_tensor *tensor) {
    gg_tensor *wide = GG_NEW(arena, gg_tensor, 1);
    *wide = (gg_tensor){.type = gg_is_real(tensor->type) ? GG_FLOAT64 : tensor->type,
                        .shape = tensor->shape,
                        .count = tensor->count,
                        .elements = tensor->elements};
    return wide;
}

static gg_status write_named(gg_arena *arena, const char *set, const char *stem,
                             const gg_named_list *list) {
    for (int i = 0; i < list->count; i++)
        GG_TRY(gg_onnx_write_tensor(gg_format(arena, "%s/%s_%d.pb", set, stem, i),
                                    list->items[i].name, as_float64(arena, list->items[i].tensor)));
    return GG_OK;
}

static gg_status write_set(gg_arena *arena, const char *set, const gg_graph *graph,
                           const gg_data *data) {
    GG_TRY(gg_folder_create(set));
    for (int i = 0; i < graph->input_count; i++)
        GG_TRY(gg_onnx_write_datum(gg_format(arena, "%s/input_%d.pb", set, i), &graph->inputs[i],
                                   &data->inputs[i]));
    for (int i = 0; i < data->output_count; i++) {
        gg_datum wide = data->outputs[i];
        wide.tensors = GG_NEW(arena, gg_tensor *, wide.count);
        for (int k = 0; k < wide.count; k++)
            wide.tensors[k] = as_float64(arena, data->outputs[i].tensors[k]);
        GG_TRY(gg_onnx_write_datum(gg_format(arena, "%s/output_%d.pb", set, i), &graph->outputs[i],
                                   &wide));
    }
    GG_TRY(write_named(arena, set, "output_grad", &data->cotangents));
    return write_named(arena, set, "grad", &data->gradients);
}

gg_status gg_record_data_set(const char *folder, int number, const gg_graph *graph,
                             const gg_data *data) {
    gg_arena arena = {0};
    gg_status status =
        write_set(&arena, gg_format(&arena, "%s/test_data_set_%d", folder, number), graph, data);
    gg_arena_free(&arena);
    return status;
}
