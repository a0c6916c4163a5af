// An estimate from the shapes of a program's values, and the queue of jobs that wait for room.
#include "harness/judge/footprint.h"

#include "core/base/limit.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>

static double elements_of(const gg_value *value) {
    return value ? (double)gg_shape_count(&value->shape) : 0;
}

// How a value is kept.
typedef double weigher(const gg_value *value);

static double wide(const gg_value *value) {
    return elements_of(value) * sizeof(gg_element);
}

static double packed(const gg_value *value) {
    return value ? gg_tensor_bytes(value->type, gg_shape_count(&value->shape)) : 0;
}

bool gg_is_large(const gg_traced_case *traced) {
    const gg_program *program = traced->program;
    double elements = 0;
    for (int i = 0; i < program->value_count; i++)
        elements += elements_of(program->values[i]);
    return elements > (double)gg_limit_value(GG_LIMIT_NOISE);
}

// A relabelled value has the elements of another.
static const gg_value *holder_of(const gg_value *value, const gg_value *const *holders) {
    return holders[value->id] ? holders[value->id] : value;
}

typedef struct {
    double computed; // the most that is alive at once
    double results, largest;
} footprint;

typedef enum { KEEPS_NOTHING, KEEPS_RESULTS, KEEPS_ALL } keeping;

static footprint follow_program(gg_arena *arena, const gg_traced_case *traced, weigher *bytes_of,
                                keeping keeps) {
    const gg_program *program = traced->program;
    const gg_operations *top = &program->top;
    const gg_value **holders = GG_NEW(arena, const gg_value *, program->value_count);
    int *last_use = GG_NEW(arena, int, program->value_count);
    for (int k = 0; k < top->count; k++) {
        const gg_operation *run = top->items[k];
        if (run->role == GG_KERNEL && run->call.op->flags & GG_OP_RELABEL && run->outputs[0])
            holders[run->outputs[0]->id] = holder_of(run->inputs[0], holders);
        for (int i = 0; i < run->input_count + run->output_count; i++)
            if (gg_operation_value(run, i))
                last_use[holder_of(gg_operation_value(run, i), holders)->id] = k + 1;
    }
    footprint f = {0};
    for (const gg_target *t = traced->targets; t < traced->targets + traced->target_count; t++) {
        f.results += bytes_of(t->value);
        if (t->value && keeps != KEEPS_NOTHING)
            last_use[holder_of(t->value, holders)->id] = top->count + 1;
    }
    double *freed = GG_NEW(arena, double, top->count + 2), alive = 0;
    for (int k = 0; k < top->count; k++) {
        for (int i = 0; i < top->items[k]->output_count; i++) {
            const gg_value *value = top->items[k]->outputs[i];
            if (!value || holders[value->id])
                continue;
            alive += bytes_of(value);
            f.largest = fmax(f.largest, bytes_of(value));
            freed[last_use[value->id]] += bytes_of(value);
        }
        f.computed = fmax(f.computed, alive);
        alive -= keeps == KEEPS_ALL ? 0 : freed[k + 1];
    }
    return f;
}

// While a backend runs, its worker has copies of one node's tensors, or of a whole model's, and a
// node's check needs a few wide tensors. Then comes the reference's run, and for the noise the
// backend's results, the exact ones and their errors wait for another.
static double estimate(const gg_traced_case *traced, const gg_backend_spec *backend,
                       gg_depth depth) {
    gg_arena arena = {0};
    bool shows_all = backend->level == GG_LEVEL_GRAPH;
    footprint walk = follow_program(&arena, traced, packed,
                                    shows_all             ? KEEPS_ALL
                                    : depth == GG_SAMPLED ? KEEPS_NOTHING
                                                          : KEEPS_RESULTS),
              exact = follow_program(&arena, traced, wide,
                                     depth == GG_WITH_NOISE ? KEEPS_RESULTS : KEEPS_NOTHING);
    gg_arena_free(&arena);
    double given = 0;
    for (int i = 0; i < traced->program->value_count; i++) {
        const gg_value *value = traced->program->values[i];
        given += !value->given ? 0 : value->given->packed ? packed(value) : wide(value);
    }
    if (backend->level == GG_LEVEL_REFERENCE)
        return given + exact.computed;
    double model = shows_all ? given + walk.results : 0;
    double driving = model + (shows_all ? 2 : 1) * walk.computed + 6 * walk.largest +
                     (depth == GG_SAMPLED ? 0 : 3 * exact.largest);
    double noise = depth == GG_WITH_NOISE ? 3 * exact.results + 6 * exact.largest : 0;
    double judging = depth == GG_SAMPLED ? 0
                                         : model + (shows_all ? walk.computed : walk.results) +
                                               exact.computed + noise;
    return given + fmax(driving, judging);
}

bool gg_fits_memory(const gg_traced_case *traced, const gg_backend_spec *backend, gg_depth depth) {
    return estimate(traced, backend, depth) <= (double)gg_limit_value(GG_LIMIT_MEMORY);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t room_made = PTHREAD_COND_INITIALIZER;
static int64_t reserved;
static _Thread_local int64_t reserved_here;

// Another thread's malloc could not use what this one's has kept.
static void give_back(void *bytes) {
    if (*(const int64_t *)bytes > 1 << 29)
        malloc_trim(0);
    pthread_mutex_lock(&lock);
    reserved -= *(const int64_t *)bytes;
    reserved_here -= *(const int64_t *)bytes;
    pthread_cond_broadcast(&room_made);
    pthread_mutex_unlock(&lock);
}

// A thread that holds room does not wait for more, or two could wait for each other.
gg_status gg_reserve_memory(gg_arena *arena, const gg_traced_case *traced,
                            const gg_backend_spec *backend, gg_depth depth) {
    double needed = estimate(traced, backend, depth);
    bool may_sample = needed > (double)gg_limit_value(GG_LIMIT_MEMORY) &&
                      backend->level != GG_LEVEL_REFERENCE && !traced->loaded->trains &&
                      gg_fits_memory(traced, backend, GG_SAMPLED);
    GG_TRY_AT(gg_limit_check(GG_LIMIT_MEMORY, needed), "it needs about %.3g GiB%s", needed / 0x1p30,
              may_sample ? ", and would fit with --sample" : "");
    int64_t bytes = (int64_t)needed;
    pthread_mutex_lock(&lock);
    while (!reserved_here && reserved + bytes > gg_limit_value(GG_LIMIT_MEMORY))
        pthread_cond_wait(&room_made, &lock);
    reserved += bytes;
    reserved_here += bytes;
    pthread_mutex_unlock(&lock);
    gg_arena_defer(arena, give_back, gg_arena_copy(arena, &bytes, 1, sizeof bytes));
    return GG_OK;
}
