// Check, with tests that register themselves and are titled with the promise that they keep.
#pragma once

#include <check.h>
#undef fail  // An old macro of Check's, and the name of a member of std::ios.

#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace shortlink::unit {

bool add_test(const TTest* test) noexcept;

// SHORTLINK_TEST_SEED, or a fixed seed.
std::mt19937_64 seeded_random();

// The path of a sample in t/data/formats/2.0.0.
std::string sample_path(std::string_view name);

// Takes references, unlike ck_assert_str_eq, which would read a temporary after it has died.
template <typename Got, typename Wanted>
void expect_equal(const Got& got, const Wanted& wanted, const char* file, int line) {
    if (!(got == wanted)) {
        std::ostringstream message;
        message << "got <" << got << ">, wanted <" << wanted << ">";
        _ck_assert_failed(file, line, "", "%.1500s", message.str().c_str());
    }
}

}  // namespace shortlink::unit

#define TEST(promise)                                                                  \
    static void promise(int);                                                          \
    static const TTest promise##_entry{#promise, promise, __FILE__, __LINE__};         \
    static const bool promise##_added = ::shortlink::unit::add_test(&promise##_entry); \
    static void promise(int)

#define EXPECT_EQUAL(got, wanted) ::shortlink::unit::expect_equal(got, wanted, __FILE__, __LINE__)

// Unlike ck_assert, writes nothing to Check's pipe while all is well, which matters in long loops.
#define EXPECT(condition) \
    ((condition) ? static_cast<void>(0) : _ck_assert_failed(__FILE__, __LINE__, "", "%s", "not true: " #condition))
