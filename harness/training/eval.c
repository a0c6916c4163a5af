// The loss and the accuracy over the eval data.
#include "harness/training/loop.h"

#include "harness/judge/result.h"
#include "reports/reports.h"

#include <math.h>

typedef struct {
    gg_module *module;
    const gg_dataset *data;
    gg_strings names; // those to fetch, and the output that the loss reads
    double loss, reference_loss, used, rows;
    int64_t correct, classified;
} evaluation;

// The target, or else the one input that has an integer for each row.
static const gg_tensor *find_labels(const evaluation *e, const gg_batch *batch) {
    const gg_tensor *labels = NULL;
    for (int i = 0; i < (batch->target ? 1 : e->data->input_count); i++) {
        const gg_tensor *t = batch->target ? batch->target : batch->inputs[i];
        if (gg_is_floating(t->type) || t->count != batch->rows)
            continue;
        if (labels)
            return NULL;
        labels = t;
    }
    return labels;
}

// The scores are the first fetched tensor that has a row for each label.
static void count_correct(evaluation *e, const gg_tensor *labels, gg_tensor *const *fetched) {
    for (int k = 0; labels && k < e->names.count; k++) {
        const gg_tensor *scores = fetched[k];
        if (!gg_is_real(scores->type) || scores->shape.rank != 2 ||
            scores->shape.dim[0] != labels->count || scores->shape.dim[1] < 2)
            continue;
        for (int64_t row = 0, classes = scores->shape.dim[1]; row < labels->count; row++) {
            const double *score = scores->real + row * classes;
            int64_t best = 0;
            for (int64_t c = 1; c < classes; c++)
                best = score[c] > score[best] ? c : best;
            e->correct += best == labels->integer[row];
        }
        e->classified += labels->count;
        return;
    }
}

static gg_status evaluate_batch(evaluation *e, gg_arena *arena, int64_t number) {
    gg_batch batch;
    gg_step_report report;
    gg_tensor **fetched = GG_NEW(arena, gg_tensor *, e->names.count);
    GG_TRY(gg_dataset_batch(arena, e->data, number, &batch));
    GG_TRY(gg_module_eval_step(e->module, arena, &batch, &e->names, fetched, &report));
    double rows = batch.rows ? (double)batch.rows : 1;
    e->loss += rows * report.loss;
    e->reference_loss += rows * report.reference_loss;
    e->used = fmax(e->used, report.used);
    e->rows += rows;
    count_correct(e, find_labels(e, &batch), fetched);
    return GG_OK;
}

static void set_number(json_t *item, const char *key, double number) {
    json_object_set_new(item, key, isnan(number) ? json_null() : gg_json_number(number));
}

gg_status gg_evaluate_module(gg_module *module, const gg_module_config *config,
                             const gg_dataset *data, json_t *item) {
    gg_arena *lasting = config->problem->arena;
    evaluation e = {module, data};
    for (int i = 0; i < config->spec->fetch.count; i++)
        gg_strings_add(lasting, &e.names, config->spec->fetch.items[i]);
    gg_strings_add(lasting, &e.names, config->problem->loss.output);
    for (int64_t number = 0; number < gg_dataset_batches(data); number++) {
        gg_arena arena = {0};
        gg_status status = evaluate_batch(&e, &arena, number);
        gg_arena_free(&arena);
        GG_TRY(status);
    }
    set_number(item, "loss", e.loss / e.rows);
    set_number(item, "reference_loss", e.reference_loss / e.rows);
    set_number(item, "used", e.used);
    const char *unit = json_object_get(item, "epoch") ? "epoch" : "step";
    const char *note =
        gg_format(lasting, "after %s %" JSON_INTEGER_FORMAT ", the eval loss is %.6g", unit,
                  json_integer_value(json_object_get(item, unit)), e.loss / e.rows);
    if (e.classified) {
        double accuracy = (double)e.correct / (double)e.classified;
        set_number(item, "accuracy", accuracy);
        note = gg_format(lasting, "%s and the accuracy %.2f%%", note, 100 * accuracy);
    }
    // Each is new, and a search among the others would grow with the epochs.
    json_t *notes = json_object_get(config->result, "notes");
    if (notes)
        json_array_append_new(notes, json_string(note));
    else
        gg_result_remark(config->result, "notes", note);
    return GG_OK;
}
