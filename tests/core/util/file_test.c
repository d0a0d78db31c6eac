#include "core/util/file.h"

#include "core/util/encoding.h"
#include "core/util/text.h"
#include "tests/support/test.h"

static const char *decode(const char *bytes, size_t count) {
    static spar_error result;
    spar_text text = {0};
    if (spar_text_decode(bytes, count, &text, &result)) {
        snprintf(result.message, sizeof result.message, "%s", text.data);
    }
    spar_text_free(&text);
    return result.message;
}

#define DECODE(literal) decode(literal, sizeof(literal) - 1)

TEST(every_common_encoding_gives_the_same_text) {
    CHECK_TEXT(DECODE("né"), "né");
    CHECK_TEXT(DECODE("\xef\xbb\xbfné"), "né");
    CHECK_TEXT(DECODE("\xef\xbb\xbf\xef\xbb\xbfné"), "né");
    CHECK_TEXT(DECODE("n\xe9"), "né");
    CHECK_TEXT(DECODE("\xff\xfen\0\xe9\0"), "né");
    CHECK_TEXT(DECODE("\xfe\xff\0n\0\xe9"), "né");
    CHECK_TEXT(DECODE("n\0\xe9\0"), "né");
    CHECK_TEXT(DECODE("\0n\0\xe9"), "né");
    CHECK_TEXT(DECODE("\xff\xfe\0\0n\0\0\0\xe9\0\0\0"), "né");
    CHECK_TEXT(DECODE("\x80\x93"), "€“");
    CHECK_TEXT(DECODE("and so on\x85\n"), "and so on…\n");
    CHECK_TEXT(DECODE(""), "");
}

TEST(an_accent_far_into_a_file_decides_its_encoding) {
    enum { SIZE = 3 << 20 };
    char *bytes = memset(test_alloc(SIZE), 'a', SIZE);
    bytes[SIZE - 2] = '\xe9';
    spar_text text = {0};
    spar_error error;
    REQUIRE(spar_text_decode(bytes, SIZE, &text, &error));
    CHECK_TEXT(text.data + SIZE - 2, "éa");
    spar_text_free(&text);
}

TEST(bytes_that_are_not_text_are_refused_with_the_cause) {
    CHECK_HAS(DECODE("PK\3\4 and more"), "a workbook");
    CHECK_HAS(DECODE("ab\0c"), "a zero byte");
    CHECK_HAS(DECODE("\xff\xfen\0\xe9"), "not valid UTF-16");
    CHECK_HAS(DECODE("ab\x81"), "byte 3 is not valid WINDOWS-1252");
    CHECK_HAS(DECODE("né\nok\nn\xe9\n"), "line 3: not UTF-8, though other text in the file is");
}

TEST(only_well_formed_characters_are_utf8) {
    static const char *const bad[] = {"\xc0\xaf",         "\xe0\x80\xaf", "\xed\xa0\x80",
                                      "\xf4\x90\x80\x80", "\xe2\x82",     "\x80"};
    for (int i = 0; i < SPAR_COUNT(bad); i++) {
        CHECK(!spar_is_utf8(bad[i], strlen(bad[i])));
    }
    CHECK(spar_is_utf8("aé€🎲", strlen("aé€🎲")));
}

TEST(a_message_is_one_line_of_utf8_whatever_it_quotes) {
    spar_error error;
    spar_error_set(&error, "a\n\x1b[2J\xc2\x9b|%.1s|é", "é");
    CHECK_TEXT(error.message, "a  [2J  |?|é");
}

TEST(paths_are_joined_and_split) {
    CHECK_TEXT(spar_path_join("a", "b.csv").text, "a/b.csv");
    CHECK_TEXT(spar_path_join("a/", "b").text, "a/b");
    CHECK_TEXT(spar_path_join(".", "b").text, "b");
    CHECK_TEXT(spar_path_join("a", "/b").text, "/b");
    CHECK_TEXT(spar_path_folder("a/b/c.json").text, "a/b");
    CHECK_TEXT(spar_path_folder("/c").text, "/");
    CHECK_TEXT(spar_path_folder("c").text, ".");
    CHECK_TEXT(spar_path_stem("a.b/c.d.json").text, "c.d");
    CHECK_TEXT(spar_path_stem(".hidden").text, ".hidden");
}

TEST(a_file_without_end_is_refused_at_the_limit) {
    spar_text bytes = {0};
    spar_error error;
    CHECK(!spar_file_read_bytes("/dev/zero", 1 << 20, &bytes, &error));
    CHECK_TEXT(error.message, "/dev/zero: larger than the limit of 1 MiB");
    spar_text_free(&bytes);
}
