// Each choice in turn is made plain, and stays so if the case still fails in the same way. Those
// that remain are what the failure needs. Since the case is drawn anew each time, it stays valid.
#include "harness/run/fuzz/shrink_case.h"

#include "core/base/machine.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A small tensor may lack the one value that matters, so small cases get several seeds.
enum { MOST_SEEDS = 16, WORK_FOR_SEEDS = 6000, MOST_WRITTEN_ELEMENTS = 48, LONGEST_NAME = 90 };

typedef struct {
    gg_arena *arena;
    const gg_fuzzed *failed;
    const char *cause;
    gg_device *device;
    gg_run_options options;
    double deadline;

    gg_choices choices; // of the smallest case so far that fails
    int64_t seed;
    bool is_chancy; // it passes with some seeds
} shrinker;

void gg_run_yaml(const char *path, const char *yaml, gg_device *device,
                 const gg_run_options *options, gg_result *result) {
    gg_arena arena = {0};
    gg_cases cases = {0};
    gg_cases_from_yaml(&arena, path, (gg_bytes){(const uint8_t *)yaml, strlen(yaml)}, &(gg_dims){0},
                       &cases);
    gg_case *c = cases.items;
    c->family = gg_format(&arena, "%.*s", (int)strcspn(c->name, "["), c->name);
    gg_run_job(&(gg_job){.origin = c, .seed = c->seed}, device, options, result);
    gg_arena_free(&arena);
}

gg_run_options gg_quiet_options(const gg_run_options *options) {
    gg_run_options quiet = *options;
    quiet.unexplained = true;
    quiet.known_failures = (gg_rules){0};
    quiet.dump = NULL;
    return quiet;
}

// A cause that no node is blamed for may hold the case's name.
static bool fails(shrinker *s, const gg_draft *draft, const char *name, int64_t seed) {
    gg_arena *arena = draft->f.arena;
    gg_result result;
    gg_run_yaml(name, gg_draft_yaml(arena, draft, name, seed), s->device, &s->options, &result);
    result.name = s->failed->name;
    bool same = gg_equal(gg_result_symptom(arena, &result), s->cause);
    gg_result_free(&result);
    return same;
}

static bool redraw(const shrinker *s, gg_arena *arena, const gg_choices *choices, gg_draft *draft) {
    gg_draft_start(draft, arena, 2 * gg_most_fuzz_work);
    draft->f.key = s->failed->key;
    draft->f.given = *choices;
    return gg_draft_draw(draft, &s->failed->series->subject) == GG_OK;
}

static bool has_hard_fill(const gg_draft *draft) {
    const gg_choices *made = &draft->f.made;
    for (int i = 0; i < made->count; i++)
        if (gg_starts_with(made->items[i].name, "fill of") && !gg_choice_is_plain(&made->items[i]))
            return true;
    return false;
}

static int seeds_for(const shrinker *s, const gg_draft *draft) {
    return s->is_chancy || has_hard_fill(draft)
               ? (int)fmax(1, fmin(MOST_SEEDS, WORK_FOR_SEEDS / draft->f.work))
               : 1;
}

// With one choice changed. If it fails and is to be `kept`, it is the smallest case from now on.
static bool fails_with(shrinker *s, gg_choice changed, bool kept) {
    if (gg_seconds_now() >= s->deadline)
        return false;
    gg_arena arena = {0};
    gg_choices choices = gg_choices_copy(&arena, &s->choices);
    *gg_choice_find(&choices, changed.step, changed.name) = changed;
    gg_draft draft;
    int seeds = redraw(s, &arena, &choices, &draft) ? seeds_for(s, &draft) : 0, k = 0;
    while (k < seeds && !fails(s, &draft, s->failed->name, k ? k : s->seed))
        k++;
    if (k < seeds && kept) {
        s->seed = k ? k : s->seed;
        s->choices = gg_choices_copy(s->arena, &draft.f.made);
    }
    gg_arena_free(&arena);
    return k < seeds;
}

static gg_choice with_size(gg_choice choice, int64_t size) {
    choice.size = size;
    return choice;
}

static gg_choice with_option(gg_choice choice, const char *option) {
    choice.option = option;
    return choice;
}

static bool make_plain(shrinker *s, gg_choice choice) {
    if (choice.kind == GG_CHOICE_CUT || gg_choice_is_plain(&choice))
        return false;
    gg_choice plain =
        choice.kind == GG_CHOICE_SIZE
            ? with_size(choice, GG_PLAIN_SIZE)
            : with_option(choice, gg_options_split(s->arena, choice.options).items[0]);
    return fails_with(s, plain, true);
}

// Most failures need no size, and one try then does for all of them.
static void make_sizes_plain(shrinker *s) {
    gg_choices before = s->choices;
    gg_choice *last = NULL;
    s->choices = gg_choices_copy(s->arena, &before);
    for (int i = 0; i < s->choices.count; i++)
        if (s->choices.items[i].kind == GG_CHOICE_SIZE)
            (last = &s->choices.items[i])->size = GG_PLAIN_SIZE;
    if (!last || !fails_with(s, *last, true))
        s->choices = before;
}

static bool cut_out(shrinker *s, gg_choice choice) {
    return choice.kind == GG_CHOICE_CUT && gg_choice_is_plain(&choice) &&
           fails_with(s, with_option(choice, "cut"), true);
}

// The first option, or the least size, that does: so failures with one cause end alike.
static bool make_earlier(shrinker *s, gg_choice choice) {
    if (choice.kind == GG_CHOICE_SIZE) {
        for (int64_t size = GG_PLAIN_SIZE + 1; size < choice.size; size = gg_size_above(size))
            if (fails_with(s, with_size(choice, size), true))
                return true;
        return false;
    }
    gg_strings options = gg_options_split(s->arena, choice.options);
    for (int i = 1; !gg_choice_is_plain(&choice) && !gg_equal(options.items[i], choice.option); i++)
        if (fails_with(s, with_option(choice, options.items[i]), true))
            return true;
    return false;
}

static bool make_least(shrinker *s, gg_choice choice) {
    return choice.kind == GG_CHOICE_SIZE && gg_choice_is_plain(&choice) &&
           (fails_with(s, with_size(choice, 1), true) || fails_with(s, with_size(choice, 2), true));
}

// A change may take other choices away, or bring new ones, which start plain.
static bool for_each_choice(shrinker *s, bool (*change)(shrinker *, gg_choice)) {
    bool any = false;
    gg_choices before = s->choices;
    for (int i = before.count - 1; i >= 0; i--) {
        const gg_choice *now =
            gg_choice_find(&s->choices, before.items[i].step, before.items[i].name);
        any |= now && change(s, *now);
    }
    return any;
}

static const char *word_size(shrinker *s, gg_choice need) {
    bool and_more = need.size > GG_PLAIN_SIZE &&
                    fails_with(s, with_size(need, need.size + 1), false) &&
                    fails_with(s, with_size(need, need.size + 2), false);
    return gg_format(s->arena, "%s = %" PRId64 "%s", need.name, need.size,
                     and_more ? " or more" : "");
}

static const char *word_option(gg_arena *arena, gg_choice need) {
    if (gg_equal(need.option, "yes"))
        return need.name;
    if (gg_equal(need.name, "type") || gg_equal(need.name, "the type") ||
        gg_equal(need.name, "step"))
        return need.option;
    if (gg_equal(need.name, "gradients"))
        return gg_equal(need.option, "all") ? need.name
                                            : gg_format(arena, "the gradient %s", need.option);
    return gg_format(arena, "%s = %s", need.name, need.option);
}

// That a backward kernel needs gradients goes without saying, and so does "integers" beside "int8".
static bool is_news(const shrinker *s, const gg_choice *need) {
    const gg_choice *exact = gg_choice_find(&s->choices, 0, "the type");
    if (gg_equal(need->name, "type"))
        return gg_choice_is_plain(exact);
    return !gg_equal(need->name, "gradients") || !gg_equal(need->option, "all") ||
           !gg_ends_with(s->cause, "backward");
}

static bool needs_luck(shrinker *s, const gg_draft *draft) {
    return s->is_chancy && !(fails(s, draft, s->failed->name, s->seed ^ 1) &&
                             fails(s, draft, s->failed->name, s->seed ^ 2));
}

// Where a rare value decides, a larger tensor only has more chances of it.
static gg_strings find_needs(shrinker *s, bool is_lucky, gg_choices *needs) {
    gg_strings words = {0};
    bool needs_many = false;
    for (int i = 0; i < s->choices.count; i++) {
        gg_choice need = s->choices.items[i];
        if (need.kind == GG_CHOICE_CUT || gg_choice_is_plain(&need))
            continue;
        if (is_lucky &&
            (need.size > GG_PLAIN_SIZE || (gg_equal(need.name, "rank") && need.option[0] != '0'))) {
            needs_many = true;
            continue;
        }
        GG_PUSH(s->arena, needs->items, needs->count, need);
        const char *word =
            need.kind == GG_CHOICE_SIZE ? word_size(s, need) : word_option(s->arena, need);
        if (is_news(s, &need) && !gg_strings_have(&words, word))
            gg_strings_add(s->arena, &words, word);
    }
    if (needs_many)
        gg_strings_add(s->arena, &words, "enough elements");
    return words;
}

static const char *word_needs(gg_arena *arena, gg_strings words, bool is_finished) {
    if (!words.count)
        return "even in the plainest case";
    const char *last = words.items[--words.count];
    return gg_format(arena, "%s %s%s%s",
                     is_finished ? "only with" : "(as far as there was time to shrink it) with",
                     gg_strings_join(arena, &words, ", "), words.count ? ", and " : "", last);
}

const char *gg_name_from(gg_arena *arena, const char *text) {
    char *name = GG_NEW(arena, char, LONGEST_NAME + 16), *end = name;
    const char *c = text;
    for (; *c && end - name < LONGEST_NAME; c++)
        if (isalnum((unsigned char)*c))
            *end++ = *c;
        else if (end > name && end[-1] != '_')
            *end++ = '_';
    end -= end > name && end[-1] == '_';
    *end = '\0';
    return *c ? gg_format(arena, "%s_%08x", name, gg_key_name((gg_key){0}, text).words[0]) : name;
}

static void round_to_digits(gg_tensor *tensor, int digits) {
    char text[32];
    for (int64_t i = 0; gg_is_real(tensor->type) && i < tensor->count; i++) {
        snprintf(text, sizeof text, "%.*g", digits, tensor->real[i]);
        tensor->real[i] = gg_round_saturating(tensor->type, strtod(text, NULL));
    }
}

// Puts the elements that the fills give, with so many digits, in their place.
static gg_status write_out(const shrinker *s, gg_draft *draft, int digits) {
    gg_arena *arena = draft->f.arena;
    const char *yaml = gg_draft_yaml(arena, draft, s->failed->name, s->seed);
    gg_cases cases = {0};
    gg_loaded_case loaded;
    gg_data data;
    int64_t elements = 0;
    for (int i = 0; i < draft->inputs.count; i++)
        elements +=
            draft->inputs.items[i]->values ? 0 : gg_shape_count(&draft->inputs.items[i]->shape);
    GG_REQUIRE(elements <= MOST_WRITTEN_ELEMENTS && draft->rounds == 1, "its fills are shorter");
    gg_cases_from_yaml(arena, "", (gg_bytes){(const uint8_t *)yaml, strlen(yaml)}, &(gg_dims){0},
                       &cases);
    GG_TRY(gg_case_load(arena, cases.items, &(gg_load_options){.seed = s->seed}, &loaded));
    GG_TRY(gg_draw_round(arena, &loaded, 0, &data));
    for (int i = 0, fed = 0; i < draft->inputs.count; i++) {
        gg_fuzz_tensor *t = draft->inputs.items[i];
        const gg_tensor *drawn = t->is_constant ? gg_graph_initializer(&loaded.model.graph, t->name)
                                                : data.inputs[fed++].tensors[0];
        if (t->values)
            continue;
        GG_TRY(gg_tensor_copy(drawn, &t->values));
        round_to_digits(gg_tensor_keep(arena, t->values), digits);
    }
    return GG_OK;
}

// Names are part of the key of the data, so the new ones need a seed of their own. The values stand
// in the case if they are few: with one digit, with three, or as they are.
static bool make_readable(shrinker *s, gg_arena *arena, const char *name, gg_draft *draft) {
    static const int digits[] = {1, 3, 17, 0};
    for (int i = 0; i < GG_COUNT(digits); i++) {
        if (!redraw(s, arena, &s->choices, draft) ||
            (digits[i] && write_out(s, draft, digits[i]) != GG_OK))
            continue;
        gg_draft_rename(draft);
        for (int64_t seed = 0; seed < (digits[i] ? 2 : MOST_SEEDS); seed++)
            if (fails(s, draft, name, seed)) {
                s->seed = seed;
                return true;
            }
    }
    return false;
}

static bool settle(shrinker *s, gg_arena *arena, gg_small_case *small) {
    gg_draft draft;
    bool is_renamed = make_readable(s, arena, small->title, &draft);
    if (!is_renamed)
        redraw(s, arena, &s->choices, &draft);
    small->name = is_renamed ? small->title : s->failed->name;
    small->yaml = gg_draft_yaml(s->arena, &draft, small->name, s->seed);
    gg_device_stop(s->device);
    return fails(s, &draft, small->name, s->seed);
}

static bool shrink(shrinker *s, gg_arena *scratch, gg_small_case *small) {
    gg_draft draft;
    if (!redraw(s, scratch, &s->choices, &draft) || !fails(s, &draft, s->failed->name, s->seed))
        return false;
    s->is_chancy = !fails(s, &draft, s->failed->name, s->seed ^ 1);
    make_sizes_plain(s);
    for (bool progress = true; progress;)
        progress = for_each_choice(s, make_plain) || for_each_choice(s, cut_out) ||
                   for_each_choice(s, make_earlier);
    bool is_finished = gg_seconds_now() < s->deadline;
    redraw(s, scratch, &s->choices, &draft);
    gg_strings words = find_needs(s, needs_luck(s, &draft), &small->needs);
    for_each_choice(s, make_least);

    redraw(s, scratch, &s->choices, &draft);
    small->operators = gg_draft_operators(s->arena, &draft);
    small->wording = word_needs(s->arena, words, is_finished);
    const gg_strings *marks = s->failed->series->subject.op ? &words : &small->operators;
    const char *mark = gg_strings_join(s->arena, marks, ", ");
    small->title = gg_name_from(s->arena, gg_format(scratch, "%s %s", s->cause, mark));
    small->mark = marks->count ? mark : "the plainest case";
    return settle(s, scratch, small);
}

bool gg_shrink_fuzzed(gg_arena *arena, const gg_fuzzed *failed, int64_t seed, const char *cause,
                      gg_device *device, const gg_run_options *options, double deadline,
                      gg_small_case *small) {
    shrinker s = {.arena = arena,
                  .failed = failed,
                  .cause = cause,
                  .device = device,
                  .options = gg_quiet_options(options),
                  .deadline = deadline,
                  .choices = failed->choices,
                  .seed = seed};
    gg_arena scratch = {0};
    *small = (gg_small_case){0};
    bool repeats = shrink(&s, &scratch, small);
    gg_arena_free(&scratch);
    return repeats;
}
