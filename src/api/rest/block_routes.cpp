// Blocked addresses and domains.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "api/formats/account_json.hpp"
#include "api/formats/cursors.hpp"
#include "api/http/credentials.hpp"
#include "api/rest/routes.hpp"
#include "core/net/ip_range.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

constexpr std::size_t most_blocks_in_batch = 1000;

bool covers_client(const Block& block, const std::optional<IpRange>& client) {
    const std::optional<IpRange> range =
        block.kind == Block::Kind::address ? parse_ip_range(block.value) : std::nullopt;
    return range && client && range->is_ipv4() == client->is_ipv4() && client->widened(range->length) == *range;
}

// A script with an admin key can lift the block from the blocked address. A page, which sends an Origin, could not
// load.
Result<std::vector<AddedBlock>> add_blocks(const Call& call, const std::vector<Block>& blocks) {
    const Request& request = call.request;
    const bool can_return = request.header("origin").empty() &&
                            call.services.authenticator().is_admin_key(credentials_in(request).header_key());
    const std::optional<IpRange> client = parse_ip_range(request.client);
    if (!can_return && std::ranges::any_of(blocks, [&](const Block& block) { return covers_client(block, client); })) {
        const std::string danger = concat("this would block your own address, ", request.client);
        if (Refusal refusal = check_forced(request.query, danger, "blocks_own_address")) {
            return *refusal;
        }
    }
    return call.blocks().add(blocks);
}

Result<Response> post_block(Call& call) {
    const Result<Json> fields = call.json();
    const Result<Block> block = fields.ok() ? read_block(*fields) : fields.problem();
    const Result<std::vector<AddedBlock>> added = block.ok() ? add_blocks(call, {*block}) : block.problem();
    if (!added.ok()) {
        return added.problem();
    }
    return json_response(added->front().existed ? 200 : 201, block_to_json(added->front().block));
}

Result<std::vector<Block>> read_block_batch(const Call& call) {
    const Result<Json> body = call.json();
    if (Refusal refusal = body.ok() ? check_object(*body, "", {"blocks"}) : body.problem()) {
        return *refusal;
    }
    if (!body->contains("blocks") || !(*body)["blocks"].is_array()) {
        return field_problem("blocks", "must be a list of blocks");
    }
    std::vector<Block> blocks;
    for (const Json& item : (*body)["blocks"]) {
        if (blocks.size() == most_blocks_in_batch) {
            return field_problem("blocks", concat("may hold ", most_blocks_in_batch, " at most"), Error::too_large);
        }
        const Result<Block> block = read_block(item);
        if (!block.ok()) {
            return field_problem(concat("blocks[", blocks.size(), "]"), "is wrong: " + block.problem().detail);
        }
        blocks.push_back(*block);
    }
    return blocks;
}

Result<Response> post_block_batch(Call& call) {
    const Result<std::vector<Block>> blocks = read_block_batch(call);
    const Result<std::vector<AddedBlock>> added = blocks.ok() ? add_blocks(call, *blocks) : blocks.problem();
    if (!added.ok()) {
        return added.problem();
    }
    Json list = Json::array();
    for (const AddedBlock& outcome : *added) {
        list.push_back(block_to_json(outcome.block));
    }
    return json_response(200, {{"blocks", std::move(list)}});
}

Result<Response> get_blocks(Call& call) {
    const Result<Form> query = call.query({"limit", "cursor"});
    const Result<std::int64_t> limit = query.ok() ? integer_parameter(*query, "limit", 100, 1, 1000) : query.problem();
    const Result<std::optional<BlockCursor>> before =
        limit.ok() ? cursor_parameter<BlockCursor>(*query) : limit.problem();
    if (!before.ok()) {
        return before.problem();
    }
    const ListedBlocks page = call.blocks().list(*before, static_cast<std::size_t>(*limit));
    Json list = Json::array();
    std::transform(page.blocks.begin(), page.blocks.end(), std::back_inserter(list), block_to_json);
    return json_response(200, {{"blocks", std::move(list)}, {"next_cursor", cursor_to_json(page.next)}});
}

Result<Response> delete_block(Call& call) {
    return no_content_unless(call.blocks().lift(parse_integer(call.arguments[0]).value_or(-1)));
}

}  // namespace

std::span<const Route> block_routes() {
    static constexpr std::array routes{
        Route{"POST", "v1/blocks", Needs::admin, post_block},
        Route{"GET", "v1/blocks", Needs::admin_read, get_blocks},
        Route{"POST", "v1/blocks/batch", Needs::admin, post_block_batch},
        Route{"DELETE", "v1/blocks/{id}", Needs::admin, delete_block},
    };
    return routes;
}

}  // namespace shortlink
