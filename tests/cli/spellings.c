// YAML as people write it gives the same results as the plain form, or is refused with the cause.
#include "tests/cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

static const char plain[] = "- name: c\n"
                            "  op: Mul\n"
                            "  seed: 1000\n"
                            "  dtypes: [float32, float16, bfloat16]\n"
                            "  inputs: {x: {shape: [3]}, z: {shape: [3]}}\n"
                            "  loss: {type: mse}\n"
                            "  tolerance: {rtol: 0.125, atol: 0.00001}\n";

// All that a file decides of its results.
static const char *meaning_of(const char *path) {
    gg_test_run run = GG_GRADGATE("run", path, "-b", "cpu");
    GG_ASSERT_EXIT(run, 0);
    const char *text = "";
    size_t i;
    json_t *result;
    json_array_foreach (gg_test_json(run.json, "results"), i, result) {
        const json_t *loss = gg_test_tensor(result, "loss");
        text = gg_format(gg_test_arena(), "%s%s %s %a %a %a\n", text, gg_test_text(result, "case"),
                         gg_test_text(result, "dtype"), gg_test_number(loss, "rtol"),
                         gg_test_number(loss, "atol"), gg_test_number(loss, "peak"));
    }
    return text;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    return at ? gg_format(gg_test_arena(), "%.*s%s%s", (int)(at - text), text, new,
                          replaced(at + strlen(old), old, new))
              : text;
}

Test(spellings, ordinary_ones_mean_the_same) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"- name", "\xef\xbb\xbf- name"},
        {"- name", "---\n# nothing yet\n---\n- name"},
        {"0.00001", "1e-5"},
        {"0.00001", "1E-5"},
        {"0.00001", "+1.0e-05"},
        {"0.00001", "\" .000_01 \""},
        {"0.00001", "!!float 1e-5"},
        {"1000", "1_000"},
        {"1000", "1e3"},
        {"1000", "0x3e8"},
        {"1000", "'1000'"},
        {"float32, float16, bfloat16", "fp32, half, bf16"},
        {"float32, float16, bfloat16", "float, FLOAT16, BFloat16"},
        {"mse", "MSE"},
        {"{shape: [3]}, z: {shape: [3]}", "&x {shape: [3]}, z: *x"},
        {"{rtol: 0.125,", "{<<: {rtol: 0.125, atol: 7},"},
    };
    const char *expected = meaning_of(gg_test_write("c.yaml", plain));
    for (int i = 0; i < GG_COUNT(changes); i++) {
        const char *text = replaced(plain, changes[i][0], changes[i][1]);
        cr_assert_str_neq(text, plain);
        cr_assert_str_eq(meaning_of(gg_test_write("c.yaml", text)), expected, "%s", text);
    }
    uint16_t wide[sizeof plain] = {0xFEFF};
    for (size_t i = 1; i < sizeof plain; i++)
        wide[i] = (uint16_t)plain[i - 1];
    gg_test_write_bytes("mes données/é.YML", wide, sizeof wide);
    setenv("LC_ALL", "de_DE.UTF-8", 1);
    cr_assert_str_eq(meaning_of("mes données"), expected);
}

Test(spellings, ambiguous_ones_are_refused) {
    static const char *const changes[][3] = {
        {"0.125", "\"0,125\"", "c.yaml:7: rtol must be a number or auto, not '0,125'; write a"},
        {"0.125", ".nan", "c.yaml:7: rtol is .nan"},
        {"1000", "010", "c.yaml:3: seed must be an integer, not '010'; write a number with no"},
        {"1000", "1.000", "c.yaml:3: seed must be an integer"},
        {"[3]}}", "[3,000]}}", "c.yaml:5: a size must be an integer"},
        {"[3]}}", "[3], fill: {normal: [0,02]}}}", "c.yaml:5: a value must be a number, not '02'"},
        {"bfloat16", "fp32", "c.yaml:4: `dtypes` has float32 twice"},
        {"{type: mse}", "!include loss.yaml", "c.yaml:6: the tag !include"},
        {"op: ", "op:\u00a0", "no-break space"},
        {"op: Mul", "op: Elu\n  attributes: {alpha: 1e39}", "c.yaml:3: attribute 'alpha' is a"},
        {"{rtol: 0.125, atol: 0.00001}", "{op: Matmul, kinks: any}", "did you mean 'MatMul'"},
    };
    for (int i = 0; i < GG_COUNT(changes); i++) {
        gg_test_write("c.yaml", replaced(plain, changes[i][0], changes[i][1]));
        gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "cpu");
        GG_ASSERT_EXIT(run, 2);
        GG_ASSERT_HAS(run.err, changes[i][2]);
    }
}

// Each line that ends with # has a mistake.
static void assert_all_reported(const char *text, const char *option) {
    gg_test_write("c.yaml", plain);
    gg_test_write("bad.yaml", text);
    gg_test_run run = option ? GG_GRADGATE("run", "c.yaml", "-b", "cpu", option, "bad.yaml")
                             : GG_GRADGATE("run", "bad.yaml", "-b", "cpu");
    GG_ASSERT_EXIT(run, 2);
    int line = 1;
    for (const char *end = text; (end = strchr(end + 1, '\n')); line++) {
        const char *place = gg_format(gg_test_arena(), "bad.yaml:%d: ", line);
        const char *first = strstr(run.err, place);
        cr_assert_eq(first != NULL, end[-1] == '#', "line %d:\n%s", line, run.err);
        cr_assert(!first || !strstr(first + 1, place), "line %d comes twice:\n%s", line, run.err);
    }
}

Test(spellings, all_mistakes_in_a_case_file_are_reported_together) {
    assert_all_reported("- name: a\n"
                        "  sead: 1 #\n"
                        "  repeat: 0 #\n"
                        "  graph:\n"
                        "  - {op: Rellu, inputs: [x], outputs: [r]} #\n"
                        "  - {op: Exp, input: [r], outputs: [y]} #\n"
                        "  inputs:\n"
                        "    x: {shape: [n]} #\n"
                        "    z: {shape: [1], shape: [2]} #\n"
                        "  tolerance: {rtol: -1} #\n"
                        "  train:\n"
                        "    steps: none #\n"
                        "    optimizer: {type: AdamW, lr: -1} #\n"
                        "- name: b\n"
                        "  op: Relu\n"
                        "  op: Relu #\n"
                        "  inputs: {x: {shape: [1]}}\n"
                        "  requires_grad:\n"
                        "  - u #\n"
                        "  - v #\n",
                        NULL);
}

Test(spellings, so_are_those_in_rules_and_known_failures) {
    assert_all_reported("- rtol: -1 #\n"
                        "  atol: 1,5 #\n"
                        "  dtype: float33 #\n"
                        "- rtol: 1\n"
                        "  rtol: 2 #\n"
                        "  tensr: y #\n",
                        "--tolerances");
    assert_all_reported("- {case: a} #\n"
                        "- {case: b, reason: a bug}\n"
                        "- {cases: c, reason: a bug} #\n",
                        "--expect");
}

Test(spellings, a_folder_of_rules_is_read_once_whatever_its_links_and_endings) {
    gg_test_write("c.yaml", plain);
    gg_test_write("rules/LOOSE.YML", "{tensor: loss, rtol: 0.5}");
    cr_assert(!symlink(".", gg_test_path("rules/a")) && !symlink(".", gg_test_path("rules/b")));
    gg_test_write("empty.yaml", "");
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--tolerances", "rules",
                                  "--tolerances", "empty.yaml");
    cr_assert_eq(gg_test_number(gg_test_tensor(first_result(&run), "loss"), "rtol"), 0.5);
    GG_ASSERT_HAS(run.err, "empty.yaml holds no rule");
}

Test(spellings, a_gate_on_a_misspelt_operator_is_refused) {
    gg_test_write("c.yaml", plain);
    gg_test_run run = GG_GRADGATE("run", "c.yaml", "-b", "cpu", "--require-backward", "mul");
    GG_ASSERT_EXIT(run, 2);
    GG_ASSERT_HAS(run.err, "did you mean 'Mul'");
}
