#include "tests/support/test.h"
#include "tournaments/studies/audit/offers.h"

static const char *family_of(const spar_rules *rules, const char *tag) {
    spar_offer offer = {0};
    spar_offer_find_family(rules, spar_rules_find(rules, SPAR_TAGS, tag), &offer);
    return offer.family ? offer.family : "none";
}

/* `effects` has a row for every tower too. */
TEST(a_family_is_named_for_the_table_that_says_the_most_of_it) {
    const spar_rules *rules = test_rules("tower_defense", NULL);
    CHECK_TEXT(family_of(rules, "tesla"), "towers");
    CHECK_TEXT(family_of(rules, "shrapnel"), "cards");
    CHECK_TEXT(family_of(rules, "level"), "none");
}
