#include "transfer/workbook/xml_reader.hpp"

#include <expat.h>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/text/sheet_row.hpp"

namespace shortlink {
namespace {

constexpr int deepest_xml = 64;
// Expat reads an unfinished tag again with each piece.
constexpr std::size_t longest_tag = 1 << 20;

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlTag::attribute(std::string_view wanted) const {
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (without_prefix(pair[0]) == wanted) {
            return pair[1];
        }
    }
    return {};
}

void XmlReader::relay(void* reader, const auto& call) {
    auto& self = *static_cast<XmlReader*>(reader);
    self.bytes_without_event_ = 0;
    try {
        if (!self.failure_) {
            call(self);
        }
    } catch (...) {
        self.failure_ = std::current_exception();
        XML_StopParser(self.parser_.get(), XML_FALSE);
    }
}

XmlReader::XmlReader(ZipPart part, XmlHandler& handler)
    : part_(std::move(part)), handler_(handler), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetStartElementHandler(parser, [](void* reader, const char* name, const char** attributes) {
        relay(reader, [&](XmlReader& self) {
            if (++self.depth_ > deepest_xml) {
                self.fail("its elements are nested too deeply");
            }
            self.handler_.on_start(self.tag_of(name, attributes));
        });
    });
    XML_SetEndElementHandler(parser, [](void* reader, const char* name) {
        relay(reader, [&](XmlReader& self) {
            --self.depth_;
            self.handler_.on_end(self.tag_of(name, nullptr));
        });
    });
    XML_SetCharacterDataHandler(parser, [](void* reader, const char* text, int size) {
        relay(reader, [&](XmlReader& self) { self.handler_.on_text({text, static_cast<std::size_t>(size)}); });
    });
    // Its entities could unpack to any size.
    XML_SetStartDoctypeDeclHandler(parser, [](void* reader, const char*, const char*, const char*, int) {
        relay(reader, [](XmlReader& self) { self.fail("it has a DOCTYPE, which no workbook may have"); });
    });
}

bool XmlReader::read_more() {
    if (has_ended_) {
        return false;
    }
    const std::string_view piece = part_.next_piece();
    has_ended_ = piece.empty();
    bytes_without_event_ += piece.size();
    if (bytes_without_event_ > longest_tag) {
        fail(concat("a tag is longer than ", longest_tag, " bytes"));
    }
    // Cells are added to these very bytes, in UTF-8.
    if (piece.find('\0') != std::string_view::npos) {
        fail("it is not UTF-8");
    }
    handler_.on_bytes(piece);
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), has_ended_ ? 1 : 0);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (status != XML_STATUS_OK) {
        fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
    return !has_ended_;
}

void XmlReader::read_all() {
    while (read_more()) {
    }
}

// Debian 12's Expat lacks the successors of the two calls, which differ only where a long has 32 bits.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
XmlTag XmlReader::tag_of(std::string_view name, const char** attributes) const {
    const std::string_view local = without_prefix(name);
    const auto start = static_cast<std::size_t>(XML_GetCurrentByteIndex(parser_.get()));
    return {local, name.substr(0, name.size() - local.size()), attributes, start,
            start + static_cast<std::size_t>(XML_GetCurrentByteCount(parser_.get()))};
}
#pragma GCC diagnostic pop

void XmlReader::fail(std::string_view cause) const {
    throw UnreadableSheet(concat("the workbook's part ", quote(part_.name()), " is damaged: ", cause));
}

}  // namespace shortlink
