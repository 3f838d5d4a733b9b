#include "nginx/logs/error_log_mask.hpp"

#include "core/net/query_secrets.hpp"
#include "core/text/text.hpp"

namespace shortlink {
namespace {

// A message may quote a value without its name, as rewrite_log does for `if ($arg_signature ~ ...)`. What nginx adds
// after the message is left alone, or a client could hide the other fields by sending them as its password.
void mask_quoted_values(std::string& line, std::span<const std::string_view> secrets) {
    for (const std::string_view secret : secrets) {
        const std::string quoted = concat('"', secret, '"');
        for (std::size_t at = line.find(quoted); at < line.find(", client: "); at = line.find(quoted, at + 1)) {
            line.replace(at + 1, secret.size(), secret_mask);
        }
    }
}

void write_line(ngx_log_t& log, ngx_uint_t level, std::string_view line) {
    const ngx_str_t bytes = to_ngx(line);
    if (log.writer != nullptr) {
        log.writer(&log, level, bytes.data, bytes.len);
    } else {
        // As in nginx, a log that cannot be written has nowhere to say so.
        std::ignore = ngx_write_fd(log.file->fd, bytes.data, bytes.len);
    }
}

// On any thread.
void write_masked_line(ngx_log_t* log, ngx_uint_t level, u_char* bytes, std::size_t size) noexcept {
    ngx_log_t& unmasked = *static_cast<ngx_log_t*>(log->wdata);
    const std::string_view line = view({size, bytes});
    try {
        std::optional<std::string> masked = mask_query_secrets(line);
        if (!masked) {
            write_line(unmasked, level, line);
            return;
        }
        mask_quoted_values(*masked, find_query_secrets(line));
        // A mask can be longer than its value, and nginx's writers count on this limit.
        masked->resize(std::min<std::size_t>(masked->size(), NGX_MAX_ERROR_STR));
        masked->back() = '\n';
        write_line(unmasked, level, *masked);
    } catch (const std::bad_alloc&) {
        write_line(unmasked, level, "shortlink: a line of this log was left out, for lack of memory to mask it\n");
    }
}

// Several error_log directives at one level make a chain.
void mask_log_chain(ngx_pool_t* pool, ngx_log_t* log) {
    for (; log != nullptr; log = log->next) {
        if (log->writer != write_masked_line) {
            log->wdata = &pool_new<ngx_log_t>(pool, *log);
            log->writer = write_masked_line;
        }
    }
}

}  // namespace

void mask_error_logs(ngx_cycle_t* cycle, std::span<ngx_log_t* const> logs) {
    mask_log_chain(cycle->pool, cycle->log);
    for (ngx_log_t* log : logs) {
        mask_log_chain(cycle->pool, log);
    }
    // A connection starts with its socket's copy of a log.
    for (ngx_listening_t& socket :
         std::span(static_cast<ngx_listening_t*>(cycle->listening.elts), cycle->listening.nelts)) {
        mask_log_chain(cycle->pool, &socket.log);
    }
}

}  // namespace shortlink
