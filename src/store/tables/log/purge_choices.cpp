#include "store/tables/log/purge_choices.hpp"

#include <algorithm>

#include "store/sql/row_inserter.hpp"

namespace shortlink {

PurgeChoices load_purge_choices(Connection& db) {
    PurgeChoices choices;
    for (Row& row : db.query(Sql("SELECT node, name, seconds FROM shortlink_purge_choices"))) {
        PurgeAges& ages = choices[row.text()];
        const auto* option = std::ranges::find(purge_options, row.text(), &PurgeOption::name);
        if (option != purge_options.end()) {
            ages.*option->age = std::chrono::seconds(row.optional_integer().value_or(for_ever.count()));
        }
    }
    return choices;
}

void save_purge_choice(Connection& db, std::string_view node, std::string_view host, const PurgeAges& ages) {
    db.execute(Sql("DELETE FROM shortlink_purge_choices WHERE node = ?", node));
    RowInserter rows(db, "INSERT INTO shortlink_purge_choices (node, name, seconds, host)");
    for (const PurgeOption& option : purge_options) {
        if (const PurgeAge age = ages.*option.age) {
            rows.add(node, option.name, deletes(age) ? std::optional(age->count()) : std::nullopt, host);
        }
    }
    rows.finish();
}

}  // namespace shortlink
