#include "transfer/workbook/zip_archive.hpp"

#include <zip.h>

#include <algorithm>
#include <array>
#include <istream>
#include <ostream>

#include "core/text/escapes.hpp"
#include "core/text/text.hpp"
#include "transfer/text/sheet_row.hpp"

namespace shortlink {
namespace {

constexpr std::size_t bytes_per_piece = 65536;
constexpr zip_uint32_t deflate_level = 3;

using ZipHandle = std::unique_ptr<zip, void (*)(zip*)>;

// What libzip calls to read one stream and, when it saves an archive, to write another.
class StreamSource {
public:
    static zip_source_t* make(std::istream& in, std::ostream* out) {
        return zip_source_function_create(&StreamSource::serve, new StreamSource(in, out), nullptr);
    }

private:
    StreamSource(std::istream& in, std::ostream* out) : in_(in), out_(out) {
        in_.clear();
        size_ = static_cast<zip_uint64_t>(std::max<std::streamoff>(in_.seekg(0, std::ios::end).tellg(), 0));
        zip_error_init(&error_);
    }

    static zip_int64_t serve(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
        auto* self = static_cast<StreamSource*>(state);
        switch (command) {
            case ZIP_SOURCE_SUPPORTS:
                return self->out_ == nullptr ? ZIP_SOURCE_SUPPORTS_SEEKABLE : ZIP_SOURCE_SUPPORTS_WRITABLE;
            case ZIP_SOURCE_OPEN: self->read_place_ = 0; return 0;
            case ZIP_SOURCE_READ: return self->read(static_cast<char*>(data), length);
            case ZIP_SOURCE_SEEK: return self->seek(self->read_place_, self->size_, data, length);
            case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(self->read_place_);
            case ZIP_SOURCE_STAT: return self->stat(*static_cast<zip_stat_t*>(data));
            case ZIP_SOURCE_WRITE: return self->write(static_cast<const char*>(data), length);
            case ZIP_SOURCE_SEEK_WRITE: return self->seek(self->write_place_, self->written_, data, length);
            case ZIP_SOURCE_TELL_WRITE: return static_cast<zip_int64_t>(self->write_place_);
            case ZIP_SOURCE_ERROR: return zip_error_to_data(&self->error_, data, length);
            case ZIP_SOURCE_FREE: delete self; return 0;
            default: return 0;
        }
    }

    zip_int64_t read(char* bytes, zip_uint64_t length) {
        length = std::min(length, size_ - read_place_);
        in_.clear();
        in_.seekg(static_cast<std::streamoff>(read_place_)).read(bytes, static_cast<std::streamsize>(length));
        read_place_ += length;
        return in_ ? static_cast<zip_int64_t>(length) : fail(ZIP_ER_READ);
    }

    zip_int64_t write(const char* bytes, zip_uint64_t length) {
        out_->seekp(static_cast<std::streamoff>(write_place_)).write(bytes, static_cast<std::streamsize>(length));
        write_place_ += length;
        written_ = std::max(written_, write_place_);
        return *out_ ? static_cast<zip_int64_t>(length) : fail(ZIP_ER_WRITE);
    }

    zip_int64_t seek(zip_uint64_t& place, zip_uint64_t size, void* data, zip_uint64_t length) {
        const zip_int64_t target = zip_source_seek_compute_offset(place, size, data, length, &error_);
        if (target < 0) {
            return -1;
        }
        place = static_cast<zip_uint64_t>(target);
        return 0;
    }

    zip_int64_t stat(zip_stat_t& facts) const {
        facts.size = size_;
        facts.valid |= ZIP_STAT_SIZE;
        return sizeof facts;
    }

    zip_int64_t fail(int cause) {
        zip_error_set(&error_, cause, errno);
        return -1;
    }

    std::istream& in_;
    std::ostream* out_;
    zip_uint64_t size_ = 0;
    zip_uint64_t read_place_ = 0;
    zip_uint64_t written_ = 0;
    zip_uint64_t write_place_ = 0;
    zip_error_t error_{};
};

ZipHandle open_zip(std::istream& in, std::ostream* out) {
    zip_source_t* source = StreamSource::make(in, out);
    zip_error_t error;
    zip_error_init(&error);
    ZipHandle archive(zip_open_from_source(source, 0, &error), zip_discard);
    if (!archive) {
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        zip_source_free(source);
        throw UnreadableSheet("the workbook is damaged or was cut short: " + cause);
    }
    return archive;
}

}  // namespace

bool is_zip_archive(std::istream& in) {
    std::array<char, 4> start{};
    in.clear();
    in.seekg(0).read(start.data(), start.size());
    in.clear();
    in.seekg(0);
    return std::string_view(start.data(), start.size()) == "PK\x03\x04";
}

ZipPart::ZipPart(zip_file* file, std::string name, std::uint64_t size)
    : file_(file, zip_fclose), name_(std::move(name)), left_(size), piece_(bytes_per_piece, '\0') {}

std::string_view ZipPart::next_piece() {
    const zip_int64_t count = zip_fread(file_.get(), piece_.data(), piece_.size());
    const auto size = static_cast<std::size_t>(count);
    if (count < 0 || size > left_) {
        throw UnreadableSheet(concat("the workbook's part ", quote(name_), " is damaged: ",
                                     count < 0 ? zip_file_strerror(file_.get()) : "it is longer than it says"));
    }
    left_ -= size;
    return {piece_.data(), size};
}

ZipArchive::ZipArchive(std::istream& in) : in_(in), zip_(open_zip(in, nullptr)) {}

std::uint64_t ZipArchive::unpacked_size() const {
    std::uint64_t sum = 0;
    zip_stat_t facts;
    for (zip_uint64_t i = 0; zip_stat_index(zip_.get(), i, 0, &facts) == 0; ++i) {
        sum += std::min(facts.size, UINT64_MAX - sum);
    }
    return sum;
}

bool ZipArchive::has(const std::string& name) const {
    return zip_name_locate(zip_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

ZipPart ZipArchive::open(const std::string& name) const {
    zip_stat_t facts{};
    const bool is_listed = zip_stat(zip_.get(), name.c_str(), ZIP_FL_NOCASE, &facts) == 0;
    zip_file* file = is_listed ? zip_fopen_index(zip_.get(), facts.index, 0) : nullptr;
    if (file == nullptr) {
        throw UnreadableSheet(
            concat("the workbook's part ", quote(name), " cannot be read: ", zip_strerror(zip_.get())));
    }
    return {file, name, facts.size};
}

void ZipArchive::copy_with(const std::string& name, std::istream& content, std::ostream& out) const {
    ZipHandle copy = open_zip(in_, &out);
    const auto index = static_cast<zip_uint64_t>(zip_name_locate(copy.get(), name.c_str(), ZIP_FL_NOCASE));
    zip_source_t* source = StreamSource::make(content, nullptr);
    const bool is_replaced = zip_file_replace(copy.get(), index, source, 0) == 0;
    if (!is_replaced) {
        zip_source_free(source);
    }
    if (!is_replaced || zip_set_file_compression(copy.get(), index, ZIP_CM_DEFLATE, deflate_level) != 0 ||
        zip_close(copy.get()) != 0) {
        throw std::runtime_error(concat("the workbook cannot be written: ", zip_strerror(copy.get())));
    }
    // zip_close() has freed it.
    [[maybe_unused]] const zip* closed = copy.release();
}

}  // namespace shortlink
