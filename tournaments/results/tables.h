/* The tables beside matches.csv. Each is a list of JSON objects with the same keys, which serves
 * the file, the terminal and --json alike. */
#ifndef SPAR_TABLES_H
#define SPAR_TABLES_H

#include "tournaments/results/results.h"

/* One variant's agents, best first. */
json_t *spar_table_standings(const spar_results *results, const spar_variant *variant);
json_t *spar_table_pairs(const spar_results *results, const spar_variant *variant);
json_t *spar_table_nash(const spar_results *results, const spar_variant *variant);
json_t *spar_table_cycles(const spar_results *results, const spar_variant *variant);
json_t *spar_table_seats(const spar_results *results, const spar_variant *variant);
json_t *spar_table_sides(const spar_results *results, const spar_variant *variant);
json_t *spar_table_pool(const spar_results *results, const spar_variant *variant);
json_t *spar_table_claims(const spar_results *results);

/* Adds "a beats b, which beats c, which beats a". False if the table has no cycle of this number.
 */
bool spar_cycle_describe(const json_t *cycles, int number, spar_text *out);

/* Every table but variants.csv. Those that few runs have are left out while they are empty. */
bool spar_tables_write(const spar_results *results, spar_error *error);
bool spar_tables_write_variants(const spar_results *results, spar_error *error);

#endif
