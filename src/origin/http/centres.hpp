// The centres that an edge may ask: which one is in use, and the connections to it. Any thread but the event loop.
//
// A request goes to the URL that answered last, and then to the others in their order. All workers share that choice.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cache/zone.hpp"
#include "core/base/log.hpp"
#include "origin/http/http_connection.hpp"

namespace shortlink {

class Centres {
public:
    // Each has connections of its own, so that a visitor never finds the warm ones taken by a long transfer.
    enum class Caller { visitor, background };

    // Whether the body of a 200 is the reply that was asked for.
    using Accept = std::function<bool(std::string_view body)>;

    Centres(const Settings& settings, Zone& zone);

    // Throws OriginUnreachable, with the fault of each URL, unless some reply was accepted.
    void post(Caller caller, const HttpPost& request, const Accept& accept);

    // For a thread to call every second. Keeps connections ready for visitors, and goes back to an earlier URL that
    // answers again.
    void tend(const std::function<bool()>& is_called_off);

private:
    using Connections = std::vector<std::unique_ptr<HttpConnection>>;

    std::size_t chosen() const { return choice_ % urls_.size(); }
    void choose(std::size_t place, std::string_view reason);

    std::unique_ptr<HttpConnection> borrow(Caller caller, const std::string& url);
    void give_back(Caller caller, std::unique_ptr<HttpConnection> connection);
    bool ping(HttpConnection& connection, const std::function<bool()>& is_called_off) const;
    // A connection for visitors that is due for a ping, if any.
    std::unique_ptr<HttpConnection> take_cooling();

    const Settings& settings_;
    const std::vector<std::string>& urls_;
    std::atomic<std::size_t>& choice_;
    Zone& zone_;

    std::mutex mutex_;
    std::array<Connections, 2> idle_;  // By caller. The last was used last.
};

}  // namespace shortlink
