// junit.xml
#include "tests/reports/runs.h"

Test(junit, each_status_has_its_element_and_the_counts_agree) {
    const char *xml = gg_sample_report(gg_sample_mixed_run(), "junit.xml");
    GG_ASSERT_HAS(xml, "<testsuites name=\"gradgate\" tests=\"9\" failures=\"2\" errors=\"3\"");
    GG_ASSERT_HAS(xml, "<testsuite name=\"cpu.float32\" tests=\"8\" failures=\"1\" errors=\"3\" "
                       "time=\"2.000\" skipped=\"3\">");
    GG_ASSERT_HAS(xml, "<failure message=\"fail: /layer.1/act (Gelu, backward): dx[1] is off\"");
    GG_ASSERT_HAS(xml, "<skipped message=\"xfail: ticket 5\"");
    cr_assert_eq(gg_occurrences(xml, "<failure "), 2);
    cr_assert_eq(gg_occurrences(xml, "<error "), 3);
    cr_assert_eq(gg_occurrences(xml, "<skipped "), 3);
    GG_ASSERT_HAS(xml, "zeros would pass");
    GG_ASSERT_HAS(xml, "a rule matched nothing");
}

Test(junit, seeds_and_options_tell_test_cases_apart) {
    json_t *run = gg_sample_run("");
    gg_sample_result(run, "mlp", "'options': 'fma=0'");
    GG_ASSERT_HAS(gg_sample_report(run, "junit.xml"),
                  "name=\"mlp\" classname=\"cpu:fma=0.float32\"");
    gg_sample_result(run, "mlp", "'options': 'fma=0', 'seed': 2");
    GG_ASSERT_HAS(gg_sample_report(run, "junit.xml"), "name=\"mlp seed 2\"");
}

Test(junit, a_parser_reads_any_name_as_text) {
    gg_sample_report(gg_sample_odd_run(), "junit.xml");
    gg_test_run parser = gg_test_program((const char *[]){
        gg_test_tool("xmllint"), "--xpath", "string(//testcase/@name)", "junit.xml", NULL});
    GG_ASSERT_EXIT(parser, 0);
    GG_ASSERT_HAS(parser.out, "a</script><!--<script><img src=x>&\"]]>\\x1b[2J");
}

Test(junit, it_keeps_to_the_schema) {
    json_t *runs[] = {gg_sample_mixed_run(), gg_sample_odd_run(), gg_sample_run("")};
    json_object_set_new(runs[1], "incomplete", gg_json_text(GG_ODD_NAME));
    for (int i = 0; i < GG_COUNT(runs); i++) {
        gg_sample_report(runs[i], "junit.xml");
        gg_test_run check = gg_test_program(
            (const char *[]){gg_test_tool("xmllint"), "--noout", "--nonet", "--schema",
                             GG_SOURCE_DIR "/tests/reports/junit.xsd", "junit.xml", NULL});
        GG_ASSERT_EXIT(check, 0);
    }
}
