// Choices among options: given, plain, or steered to what is not yet covered.
#include "reference/fuzz/choices.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

gg_choice *gg_choice_find(const gg_choices *choices, int step, const char *name) {
    for (int i = 0; i < choices->count; i++)
        if (choices->items[i].step == step && gg_equal(choices->items[i].name, name))
            return &choices->items[i];
    return NULL;
}

gg_choices gg_choices_copy(gg_arena *arena, const gg_choices *choices) {
    gg_choices copy = {0};
    for (int i = 0; i < choices->count; i++) {
        gg_choice choice = choices->items[i];
        choice.name = gg_text_copy(arena, choice.name);
        choice.options = gg_text_copy(arena, choice.options);
        choice.option = gg_text_copy(arena, choice.option);
        GG_PUSH(arena, copy.items, copy.count, choice);
    }
    return copy;
}

gg_strings gg_options_split(gg_arena *arena, const char *options) {
    gg_strings list = {0};
    for (char *rest = gg_text_copy(arena, options); rest;)
        gg_strings_add(arena, &list, strsep(&rest, "|"));
    return list;
}

bool gg_choice_is_plain(const gg_choice *choice) {
    if (choice->kind == GG_CHOICE_SIZE)
        return choice->size == GG_PLAIN_SIZE;
    size_t length = strcspn(choice->options, "|");
    return strlen(choice->option) == length && gg_starts_with(choice->options, choice->option);
}

int64_t gg_fuzz_random(const gg_fuzz *f, const char *name, int64_t index, int64_t lowest,
                       int64_t highest) {
    gg_key key = gg_key_name(gg_key_number(f->key, (uint64_t)f->step), name);
    return gg_random_integer(key, index, lowest, MAX(lowest, highest));
}

int gg_choice_steer(gg_fuzz *f, const char *name, const gg_strings *options) {
    int best = 0;
    double most = -1;
    for (int i = 0; i < options->count; i++) {
        int feature = gg_feature_of(f->coverage, name, options->items[i]);
        double gain = gg_coverage_gain(f->coverage, f->features, feature) +
                      (double)gg_fuzz_random(f, name, i, 0, 0xFFFF) / 0x10000;
        best = gain > most ? i : best;
        most = MAX(most, gain);
    }
    return best;
}

// A choice with one option is no feature.
static bool is_feature(const gg_choice *choice) {
    return choice->kind == GG_CHOICE_SIZE ||
           (choice->kind == GG_CHOICE_OPTION && strchr(choice->options, '|'));
}

gg_choice gg_choice_record(gg_fuzz *f, gg_choice choice) {
    choice.step = f->step;
    GG_PUSH(f->arena, f->made.items, f->made.count, choice);
    if (f->coverage && is_feature(&choice))
        GG_PUSH(f->arena, f->features.items, f->features.count,
                gg_feature_of(f->coverage, choice.name, choice.option));
    return choice;
}

gg_features gg_features_of(gg_arena *arena, gg_coverage *coverage, const gg_choices *choices) {
    gg_features features = {GG_NEW(arena, int, choices->count)};
    for (const gg_choice *c = choices->items; c && c < choices->items + choices->count; c++)
        if (is_feature(c))
            features.items[features.count++] = gg_feature_of(coverage, c->name, c->option);
    return features;
}

static int index_of(const gg_strings *options, const char *option) {
    for (int i = 0; i < options->count; i++)
        if (gg_equal(options->items[i], option))
            return i;
    return 0;
}

const char *gg_pick_if(gg_fuzz *f, const char *name, const char *options, bool is_free) {
    const gg_choice *made = gg_choice_find(&f->made, f->step, name),
                    *given = gg_choice_find(&f->given, f->step, name);
    gg_strings list = gg_options_split(f->arena, options);
    if (made)
        return list.items[index_of(&list, made->option)];
    int index = given                                      ? index_of(&list, given->option)
                : f->coverage && is_free && list.count > 1 ? gg_choice_steer(f, name, &list)
                                                           : 0;
    gg_choice choice = {.kind = GG_CHOICE_OPTION,
                        .name = gg_text_copy(f->arena, name),
                        .options = gg_text_copy(f->arena, options),
                        .option = list.items[index]};
    return gg_choice_record(f, choice).option;
}

const char *gg_pick(gg_fuzz *f, const char *name, const char *options) {
    return gg_pick_if(f, name, options, true);
}

const char *gg_pick_rarely(gg_fuzz *f, const char *name, const char *options, int odds) {
    return gg_pick_if(f, name, options, gg_fuzz_random(f, name, -1, 1, odds) == 1);
}

int gg_pick_index(gg_fuzz *f, const char *name, const char *options) {
    gg_strings list = gg_options_split(f->arena, options);
    return index_of(&list, gg_pick(f, name, options));
}

double gg_pick_real(gg_fuzz *f, const char *name, const char *options) {
    double value = 0;
    if (!gg_parse_real(gg_pick(f, name, options), &value))
        gg_fuzz_refuse(f, "an option is no number");
    return value;
}

int64_t gg_pick_int(gg_fuzz *f, const char *name, const char *options) {
    int64_t value = 1;
    if (!gg_parse_integer(gg_pick(f, name, options), &value))
        gg_fuzz_refuse(f, "an option is no integer");
    return value;
}

bool gg_pick_flag(gg_fuzz *f, const char *name) {
    return gg_pick_index(f, name, "no|yes");
}

bool gg_pick_rare_flag(gg_fuzz *f, const char *name, int odds) {
    return gg_equal(gg_pick_rarely(f, name, "no|yes", odds), "yes");
}

gg_dtype gg_pick_type(gg_fuzz *f, const char *name, unsigned types) {
    static const gg_dtype plainest[] = {GG_FLOAT32, GG_INT64, GG_INT32, GG_UINT8};
    gg_strings names = {0};
    for (int i = -GG_COUNT(plainest); i < GG_DTYPE_COUNT; i++) {
        gg_dtype type = i < 0 ? plainest[i + GG_COUNT(plainest)] : (gg_dtype)i;
        if (types & GG_TYPE_BIT(type) && gg_dtype_supported(type))
            gg_strings_add(f->arena, &names, gg_dtype_name(type));
        types &= ~GG_TYPE_BIT(type);
    }
    if (names.count)
        return gg_dtype_parse(gg_pick(f, name, gg_strings_join(f->arena, &names, "|")));
    gg_fuzz_refuse(f, "no type is left to pick");
    return GG_FLOAT32;
}

int64_t gg_pick_within(gg_fuzz *f, const char *name, int64_t plain, int64_t other_end) {
    enum { PLAIN, OTHER_END, NEAR_PLAIN, NEAR_OTHER_END, BETWEEN };
    int64_t step = other_end > plain ? 1 : -1, distance = llabs(other_end - plain);
    gg_strings options = gg_options_split(
        f->arena, step > 0 ? "the least|the most|one over the least|one under the most|in between"
                           : "the most|the least|one under the most|one over the least|in between");
    options.count = (int)MIN(distance, BETWEEN) + 1;
    const int64_t away[] = {[PLAIN] = 0,
                            [OTHER_END] = distance,
                            [NEAR_PLAIN] = 1,
                            [NEAR_OTHER_END] = distance - 1,
                            [BETWEEN] = gg_fuzz_random(f, name, -2, 2, distance - 2)};
    return plain + step * away[gg_pick_index(f, name, gg_strings_join(f->arena, &options, "|"))];
}
