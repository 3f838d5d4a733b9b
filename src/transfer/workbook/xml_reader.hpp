// Goes through the XML of a workbook's part, on Expat. One thread at a time; throws UnreadableSheet.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "transfer/workbook/zip_archive.hpp"

struct XML_ParserStruct;

namespace shortlink {

// Valid during the call that is given it.
struct XmlTag {
    std::string_view name;    // Without its prefix.
    std::string_view prefix;  // With its colon.
    const char** attributes;  // Null in an end tag.
    std::size_t start;        // Its bytes in the part. For `<a/>`, the end tag has none.
    std::size_t end;

    // By its name without a prefix. Empty if there is none.
    std::string_view attribute(std::string_view wanted) const;
};

class XmlHandler {
public:
    virtual ~XmlHandler() = default;
    virtual void on_start(const XmlTag& tag) = 0;
    virtual void on_end(const XmlTag& /*tag*/) {}
    virtual void on_text(std::string_view /*piece*/) {}
    // The part's own bytes, before the calls for what they hold.
    virtual void on_bytes(std::string_view /*piece*/) {}
};

class XmlReader {
public:
    XmlReader(ZipPart part, XmlHandler& handler);
    XmlReader(const XmlReader&) = delete;
    XmlReader& operator=(const XmlReader&) = delete;

    // False once the part has ended.
    bool read_more();
    void read_all();

private:
    static void relay(void* reader, const auto& call);
    XmlTag tag_of(std::string_view name, const char** attributes) const;
    [[noreturn]] void fail(std::string_view cause) const;

    ZipPart part_;
    XmlHandler& handler_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
    std::exception_ptr failure_;  // It may not pass through Expat's frames.
    std::size_t bytes_without_event_ = 0;
    int depth_ = 0;
    bool has_ended_ = false;
};

}  // namespace shortlink
