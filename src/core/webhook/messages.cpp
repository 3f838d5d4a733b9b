#include "core/webhook/messages.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/crypto.hpp"
#include "core/code/path_code.hpp"
#include "core/fields/field_json.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// The specification advises bodies below 20 kB.
constexpr std::size_t click_message_size = 18'000;
constexpr std::size_t size_of_count_without_code = sizeof R"({"clicks":1000,"code":""},)";

std::string message_body(Topic topic, PreciseTime time, Json data) {
    return dump_json(
        {{"type", topic_names.of(topic)}, {"timestamp", format_time(time, "%FT%TZ")}, {"data", std::move(data)}});
}

// A transaction knows neither a link's clicks nor what the location says of it.
bool is_in_messages(const LinkField& field) {
    return field.shown == Shown::in_replies && field.name != "clicks" &&
           (!field.column.name.empty() || field.type == FieldType::has_secret);
}

Message message_about(Topic topic, PreciseTime time, const Link& link, const std::string& actor, Json data) {
    data["actor"] = null_if_empty(actor);
    data["namespace"] = link.space;
    data["code"] = link.code;
    return {topic, link_digest(link.key()), message_body(topic, time, std::move(data))};
}

class ClickMessage {
public:
    void add(const ClickedLink& count) {
        links_.push_back({{"code", code_of(count.key)}, {"clicks", count.clicks}});
        size_ += size_of_count_without_code + code_of(count.key).size();
        first_ = std::min(first_, count.first);
        last_ = std::max(last_, count.last);
    }

    bool is_full() const { return size_ >= click_message_size; }

    Message finish(PreciseTime time, std::string_view space) && {
        Json data{
            {"namespace", space}, {"first_clicked_at", format_time(first_)}, {"last_clicked_at", format_time(last_)}};
        data["links"] = std::move(links_);
        return {Topic::clicked, 0, message_body(Topic::clicked, time, std::move(data))};
    }

private:
    Json links_ = Json::array();
    std::size_t size_ = 0;
    Time first_ = latest_time;
    Time last_;
};

}  // namespace

Json topics_to_json(Topics topics) {
    Json names = Json::array();
    for (const std::string_view name : topic_names.names) {
        if (topics.has(*topic_names.parse(name))) {
            names.push_back(name);
        }
    }
    return names;
}

std::int64_t link_digest(std::string_view key) {
    std::int64_t number = 1;
    for (const char byte : digest({key}).substr(0, 7)) {
        number = number * 256 + static_cast<unsigned char>(byte);
    }
    return number;
}

Message link_message(Topic topic, PreciseTime time, const Link& link, std::string_view base_url,
                     const std::string& actor, std::string_view changes) {
    Json data{{"changes", changes.empty() ? Json::object() : Json::parse(changes)}};
    data["short_url"] = base_url.empty() ? Json() : Json(concat(base_url, code_in_url(link.code)));
    for (const LinkField& field : link_fields()) {
        if (is_in_messages(field)) {
            data[std::string(field.name)] = field_to_json(field, link, {});
        }
    }
    return message_about(topic, time, link, actor, std::move(data));
}

Message erasure_message(PreciseTime time, const Link& link, const std::string& actor) {
    return message_about(Topic::deleted, time, link, actor, {{"erased", true}});
}

std::vector<Message> click_messages(PreciseTime time, std::span<const ClickedLink> counts) {
    std::vector<Message> messages;
    std::map<std::string_view, ClickMessage> open;
    for (const ClickedLink& count : counts) {
        const auto place = open.try_emplace(space_of(count.key)).first;
        place->second.add(count);
        if (place->second.is_full()) {
            messages.push_back(std::move(place->second).finish(time, place->first));
            open.erase(place);
        }
    }
    for (auto& [space, message] : open) {
        messages.push_back(std::move(message).finish(time, space));
    }
    return messages;
}

std::string without_counts(std::string_view body, const std::function<bool(const std::string&)>& is_left_out) {
    Json message = Json::parse(body);
    Json& data = message.at("data");
    const auto space = data.at("namespace").get<std::string>();
    std::erase_if(data.at("links").get_ref<Json::array_t&>(),
                  [&](const Json& count) { return is_left_out(link_key(space, count.at("code").get<std::string>())); });
    return data.at("links").empty() ? "" : dump_json(message);
}

}  // namespace shortlink
