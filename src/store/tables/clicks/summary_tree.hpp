// The summaries of each subject, as a tree of rows for 32 days, for a day and for a quarter hour. Not on the event
// loop.
//
// A row has an inbox of pieces, and a summary of all that lies below it. A piece stays in an inbox until that is full,
// and then moves one level down. So a quiet subject takes one row a month, a report reads whole rows but for the edges
// of its period, and each click is in exactly one inbox. A removal moves all the way down at once, so that nothing is
// left of what it removes.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "clicks/summary/click_labels.hpp"
#include "clicks/summary/summary.hpp"
#include "store/sql/connection.hpp"

namespace shortlink {

// Gathers pieces, so that each row is read and written once.
class TreeAdditions {
public:
    // A run of pieces.
    void add(const Subject& subject, std::string_view run);

    // For a day that 1.0.0 has summed up: its summary, and its hours, which that summary holds already.
    void add_summed_day(const Subject& subject, std::string_view run);
    void add_summed_hours(const Subject& subject, std::string_view run);

    // Inside a transaction that has locked the fold's head. Leaves it empty.
    void save(Connection& db);

private:
    struct Place {
        Time start;
        Subject subject;

        auto operator<=>(const Place&) const = default;
    };
    struct Node {
        std::string summary;
        std::string inbox;
    };
    using Nodes = std::map<Place, Node>;

    void add_to(std::size_t level, std::string Node::*part, const Subject& subject, std::string_view run);
    void save_nodes(Connection& db, std::size_t level, const Nodes& nodes);
    void settle(std::size_t level, const Subject& subject, Node& stored, const Node& added);

    std::array<Nodes, 3> levels_;
};

// Adds the clicks from `from` up to `to`, which are whole quarter hours.
void merge_tree(Connection& db, const Subject& subject, Time from, Time to, Summary& total);
void merge_pieces(const Subject& subject, std::string_view run, Time from, Time to, Summary& total);

// Hands all of the subject's pieces to `take`, some at a time.
void read_tree(Connection& db, const Subject& subject, const std::function<void(std::string_view run)>& take);
bool has_clicks(Connection& db, const Subject& subject);
// Whether it has more rows below the top level than suit one transaction.
bool is_large_tree(Connection& db, const Subject& subject);
// For a tree that is about to be deleted: deletes a few of those rows, and returns their pieces.
std::string take_lowest_rows(Connection& db, const Subject& subject);
void delete_tree(Connection& db, const Subject& subject);
void rename_tree(Connection& db, const Subject& subject, std::string_view new_name);

}  // namespace shortlink
