#include "nginx/logs/access_log_mask.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/net/query_secrets.hpp"
#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "nginx/base/boundary.hpp"
#include "nginx/conf/conf.hpp"

namespace shortlink {
namespace {

// A shorter value turns up in other text by chance, so it is masked only where it is a variable's whole value.
constexpr std::size_t shortest_telling_secret = 8;

std::span<const ngx_http_handler_pt> log_handlers;
std::span<const ngx_http_variable_t> indexed_variables;
bool has_body_variable = false;

// nginx has not marked the line if it could not parse it.
std::string_view request_line_of(const ngx_http_request_t* r) {
    if (r->request_line.data != nullptr || r->request_start == nullptr) {
        return view(r->request_line);
    }
    const std::string_view rest =
        view({static_cast<std::size_t>(r->header_in->last - r->request_start), r->request_start});
    return rest.substr(0, rest.find_first_of("\r\n"));
}

// The request line, the query if it was rewritten, and the Referer.
std::array<std::string_view, 3> texts_with_queries(const ngx_http_request_t* r) {
    const std::string_view line = request_line_of(r);
    return {line.empty() ? view(r->unparsed_uri) : line, r->valid_unparsed_uri ? std::string_view() : view(r->args),
            r->headers_in.referer != nullptr ? view(r->headers_in.referer->value) : std::string_view()};
}

std::vector<std::string_view> secrets_of(const ngx_http_request_t* r) {
    std::vector<std::string_view> secrets;
    for (const std::string_view text : texts_with_queries(r)) {
        const std::vector<std::string_view> more = find_query_secrets(text);
        secrets.insert(secrets.end(), more.begin(), more.end());
    }
    return secrets;
}

// Masks a request for as long as it lives. A subrequest is logged while its parent still needs the headers and the
// variables that the two share, so no byte is overwritten, and everything is put back.
class MaskedRequest {
public:
    explicit MaskedRequest(ngx_http_request_t* r) : r_(r), variables_(r->variables) {}
    MaskedRequest(const MaskedRequest&) = delete;
    MaskedRequest& operator=(const MaskedRequest&) = delete;

    ~MaskedRequest() {
        r_->variables = variables_;
        for (const auto& [place, text] : originals_) {
            *place = text;
        }
    }

    void mask(std::span<const std::string_view> secrets) {
        r_->request_line = to_ngx(request_line_of(r_));
        for (ngx_str_t* text : {&r_->request_line, &r_->unparsed_uri, &r_->uri, &r_->args}) {
            mask_text(*text);
        }
        mask_headers(r_->headers_in.headers);
        mask_headers(r_->headers_out.headers);
        if (r_->upstream != nullptr) {
            mask_headers(r_->upstream->headers_in.headers);
        }
        const std::size_t count = indexed_variables.size();
        r_->variables =
            static_cast<ngx_http_variable_value_t*>(checked(ngx_palloc(r_->pool, count * sizeof *variables_)));
        std::copy_n(variables_, count, r_->variables);
        for (std::size_t index = 0; index < count; ++index) {
            mask_variable(index, secrets);
        }
    }

private:
    ngx_str_t keep(std::string_view text) const { return to_ngx(pool_text(r_->pool, text)); }

    void mask_text(ngx_str_t& text) {
        if (const std::optional<std::string> masked = mask_query_secrets(view(text))) {
            originals_.emplace_back(&text, text);
            text = keep(*masked);
        }
    }

    void mask_headers(ngx_list_t& headers) {
        for (ngx_list_part_t* part = &headers.part; part != nullptr; part = part->next) {
            for (ngx_table_elt_t& header : std::span(static_cast<ngx_table_elt_t*>(part->elts), part->nelts)) {
                // nginx leaves a header that it has dropped, or failed to read, in any state.
                if (header.hash != 0) {
                    mask_text(header.value);
                }
            }
        }
    }

    // Variables that have no value yet will get it from what is masked already, except for these two.
    void mask_variable(std::size_t index, std::span<const std::string_view> secrets) {
        const std::string_view name = view(indexed_variables[index].name);
        if (name == "request_body" || name == "shortlink_target") {
            ngx_http_get_flushed_variable(r_, index);
        }
        ngx_http_variable_value_t& value = r_->variables[index];
        if (!value.valid || value.not_found || value.len == 0) {
            return;
        }
        const std::string_view text = view({value.len, value.data});
        std::string masked = mask_query_secrets(text).value_or(std::string(text));
        // `set`, `map` and captures can part a value from its name, and so do JSON and multipart bodies.
        const bool is_made_by_config = (indexed_variables[index].flags & NGX_HTTP_VAR_CHANGEABLE) != 0;
        const bool is_api_body = name == "request_body" && location_conf(r_).handler.protocol != nullptr;
        if ((is_made_by_config && holds_any(masked, secrets)) ||
            (is_api_body && (names_a_secret(text) || contains(text, R"("key")")))) {
            masked = secret_mask;
        }
        if (masked != text) {
            value.data = keep(masked).data;
            value.len = static_cast<unsigned>(masked.size());
            value.no_cacheable = 0;
        }
    }

    static bool holds_any(std::string_view text, std::span<const std::string_view> secrets) {
        const std::string plain = percent_decode(text);
        return std::any_of(secrets.begin(), secrets.end(), [&](std::string_view secret) {
            return secret.size() < shortest_telling_secret ? text == secret : contains(plain, percent_decode(secret));
        });
    }

    ngx_http_request_t* r_;
    ngx_http_variable_value_t* variables_;
    std::vector<std::pair<ngx_str_t*, ngx_str_t>> originals_;
};

bool may_log_body(const ngx_http_request_t* r) { return has_body_variable && r->request_body != nullptr; }

ngx_int_t run_log_handlers(ngx_http_request_t* r) {
    for (const ngx_http_handler_pt handler : log_handlers) {
        handler(r);
    }
    return NGX_OK;
}

[[gnu::noinline]] ngx_int_t log_masked_request(ngx_http_request_t* r) noexcept {
    return guarded_step(r, [&] {
        MaskedRequest masked(r);
        if (const std::vector<std::string_view> secrets = secrets_of(r); !secrets.empty() || may_log_body(r)) {
            masked.mask(secrets);
        }
        return run_log_handlers(r);
    });
}

[[gnu::hot, gnu::flatten]] ngx_int_t log_request(ngx_http_request_t* r) noexcept {
    const auto is_suspect = [](std::string_view text) { return !text.empty() && may_hold_secret(text); };
    return may_log_body(r) || std::ranges::any_of(texts_with_queries(r), is_suspect) ? log_masked_request(r)
                                                                                     : run_log_handlers(r);
}

}  // namespace

void mask_access_logs(ngx_cycle_t* cycle) {
    auto* core = checked(
        static_cast<ngx_http_core_main_conf_t*>(ngx_http_cycle_get_module_main_conf(cycle, ngx_http_core_module)));
    indexed_variables = {static_cast<ngx_http_variable_t*>(core->variables.elts), core->variables.nelts};
    has_body_variable =
        std::any_of(indexed_variables.begin(), indexed_variables.end(),
                    [](const ngx_http_variable_t& known) { return view(known.name) == "request_body"; });
    ngx_array_t& phase = core->phases[NGX_HTTP_LOG_PHASE].handlers;
    log_handlers = {static_cast<ngx_http_handler_pt*>(phase.elts), phase.nelts};
    static ngx_http_handler_pt only_handler = log_request;
    phase.elts = static_cast<void*>(&only_handler);
    phase.nelts = 1;
}

}  // namespace shortlink
