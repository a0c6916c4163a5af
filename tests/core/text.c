// Globs, numbers, suggestions and quoting.
#include "tests/core/samples.h"
#include "tests/support/support.h"

#include <fnmatch.h>
#include <math.h>

static const char *sample_word(const char *letters) {
    int64_t length = gg_sample_integer(0, 7);
    char *word = GG_NEW(gg_test_arena(), char, length + 1);
    for (int64_t i = 0; i < length; i++)
        word[i] = letters[gg_sample_integer(0, (int64_t)strlen(letters) - 1)];
    return word;
}

Test(text, globs_agree_with_fnmatch) {
    for (int round = 0; round < 20000; round++) {
        const char *glob = sample_word("ab/**?"), *text = sample_word("aab/*");
        if (gg_glob_matches(glob, text) != (fnmatch(glob, text, 0) == 0))
            cr_assert_fail("'%s' on '%s'", glob, text);
    }
}

Test(text, brackets_and_backslashes_are_plain_in_a_glob) {
    cr_assert(gg_glob_matches("gemm[m=?]", "gemm[m=1]"));
    cr_assert_not(gg_glob_matches("[ab]", "a"));
    cr_assert(gg_glob_matches("a\\*", "a\\b"));
}

Test(text, an_escaped_name_matches_only_itself) {
    static const char *const names[] = {"a*", "a?", "ab", "a", "*", "a**", "a*?", "?b"};
    for (int i = 0; i < GG_COUNT(names); i++) {
        const char *glob = gg_glob_of(gg_test_arena(), names[i]);
        cr_assert(gg_glob_is_literal(glob));
        for (int k = 0; k < GG_COUNT(names); k++)
            cr_assert_eq(gg_glob_matches(glob, names[k]), i == k, "%s, %s", glob, names[k]);
    }
}

Test(text, a_question_mark_is_one_character) {
    cr_assert(gg_glob_matches("a?b", "a€b"));
    cr_assert_not(gg_glob_matches("*??", "€"));
}

Test(text, only_whole_decimal_numbers_parse) {
    int64_t integer;
    double real;
    cr_assert(gg_parse_integer("010", &integer) && integer == 10);
    cr_assert(gg_parse_integer("-9223372036854775808", &integer) && integer == INT64_MIN);
    cr_assert(gg_parse_real("1e-5", &real) && real == 1e-5);
    cr_assert(gg_parse_real("-.inf", &real) && real == -INFINITY);
    cr_assert(gg_parse_real(".NaN", &real) && isnan(real));
    const char *neither[] = {"", " 1", "1 ", "0x10", "1_000", "1e", "-", "1e999", "infinite"};
    for (int i = 0; i < GG_COUNT(neither); i++)
        cr_assert(!gg_parse_integer(neither[i], &integer) && !gg_parse_real(neither[i], &real),
                  "%s", neither[i]);
    cr_assert_not(gg_parse_integer("9223372036854775808", &integer));
    cr_assert_not(gg_parse_integer("1.0", &integer));
}

static const char *suggested(const char *word) {
    gg_suggestion suggestion = {.word = word};
    const char *keys[] = {"input", "inputs", "outputs", "rtol"};
    for (int i = 0; i < GG_COUNT(keys); i++)
        gg_suggestion_offer(&suggestion, keys[i]);
    return gg_format(gg_test_arena(), "%s", gg_suggestion_text(&suggestion));
}

Test(text, only_a_close_word_is_suggested) {
    cr_assert_str_eq(suggested("inptus"), "; did you mean 'inputs'?");
    cr_assert_str_eq(suggested("RTOL"), "; did you mean 'rtol'?");
    cr_assert_str_eq(suggested("seed"), "");
    cr_assert_str_eq(suggested(gg_format(gg_test_arena(), "%300s", "rtol")), "");
}

Test(text, any_name_becomes_one_harmless_file_name) {
    cr_assert_str_eq(gg_escape_file_name(gg_test_arena(), "../a b%é~_-"), "..%2Fa%20b%25%C3%A9~_-");
    cr_assert_str_eq(gg_escape_file_name(gg_test_arena(), ".."), "%2E%2E");
}

Test(text, a_shell_reads_a_quoted_word_back) {
    gg_arena *arena = gg_test_arena();
    const char *command = "printf '<%s>'", *expected = "";
    for (int i = 0; i < 100; i++) {
        const char *word = sample_word("a=' \"$\\*\n#~[%-\x1b\xff");
        command = gg_format(arena, "%s %s", command, gg_shell_quote(arena, word));
        expected = gg_format(arena, "%s<%s>", expected, word);
    }
    cr_assert_str_eq(gg_test_program((const char *[]){"sh", "-c", command, NULL}).out, expected);
}
