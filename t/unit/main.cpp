// Runs the tests that are linked in, each in a process of its own, and reports in TAP.
#include <cstdlib>
#include <iostream>
#include <vector>

#include "core/base/crypto.hpp"
#include "core/base/log.hpp"
#include "core/text/text.hpp"
#include "unit.hpp"

namespace shortlink::unit {
namespace {

std::vector<const TTest*>& all_tests() {
    static std::vector<const TTest*> tests;
    return tests;
}

}  // namespace

bool add_test(const TTest* test) noexcept {
    all_tests().push_back(test);
    return true;
}

std::mt19937_64 seeded_random() {
    const char* seed = std::getenv("SHORTLINK_TEST_SEED");
    return std::mt19937_64(static_cast<std::uint64_t>(parse_integer(seed != nullptr ? seed : "").value_or(1)));
}

std::string sample_path(std::string_view name) {
    const char* folder = std::getenv("SHORTLINK_TEST_DATA");
    return concat(folder != nullptr ? folder : "t/data", "/formats/2.0.0/", name);
}

}  // namespace shortlink::unit

int main() {
    shortlink::start_crypto();
    shortlink::set_log_sink(
        [](shortlink::Severity, std::string_view message) noexcept { std::cout << "# " << message << std::endl; });
    Suite* suite = suite_create("shortlink");
    for (const TTest* test : shortlink::unit::all_tests()) {
        TCase* one = tcase_create(test->name);
        tcase_set_timeout(one, 300);
        _tcase_add_test(one, test, 0, 0, 0, 1);
        suite_add_tcase(suite, one);
    }
    SRunner* runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
