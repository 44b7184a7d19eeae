#include "extract/archive/archive.hpp"

#include <array>

#include "base/stream.hpp"
#include "extract/archive/unpacker.hpp"
#include "extract/content.hpp"
#include "response/content_coding.hpp"

namespace ds {
namespace {

// This does not use libarchive, which would unpack any number of nested gzip layers at once without
// counting them against the allowance.
std::string gunzip(std::string_view bytes, Allowance& allowance) {
    std::string unpacked;
    ContentDecoder decoder("gzip", [&](std::string_view piece) {
        allowance.take(piece.size());
        unpacked += piece;
        return true;
    });
    if (!decoder.feed(bytes) || !decoder.is_at_end()) {
        unreadable(code::malformed, "its compressed data is cut short or damaged");
    }
    return unpacked;
}

}  // namespace

void Allowance::take(size_t bytes) {
    if (bytes > left_) {
        left_ = 0;
        unreadable(code::size, "it unpacks to more than {} bytes; raise MaxDocSize to allow more",
                   limit_);
    }
    left_ -= bytes;
}

void Allowance::take_member() {
    if (++members_ > most_members) {
        unreadable(code::size, "it holds more than {} files", most_members);
    }
}

std::string decompress(std::string_view bytes, Allowance& allowance) {
    if (bytes.starts_with("\x1F\x8B")) {
        return gunzip(bytes, allowance);
    }
    Unpacker unpacker(bytes, Packing::stream);
    return unpacker.next() ? unpacker.read(allowance) : "";
}

void each_unpacked_line(int file, size_t longest,
                        const std::function<void(std::string_view)>& take) {
    Unpacker unpacker(file);
    std::string text;
    for (bool more = unpacker.next().has_value(); more;) {
        size_t searched = text.size();
        more = unpacker.read_piece(text) > 0;
        text += more || text.empty() ? "" : "\n";
        text.reserve(text.size() + LineReader::padding);

        size_t start = 0;
        for (size_t end = 0;
             (end = text.find('\n', searched)) != std::string::npos && end - start <= longest;
             searched = start = end + 1) {
            take(std::string_view(text).substr(
                start, end - start - (end > start && text[end - 1] == '\r' ? 1 : 0)));
        }
        if (text.erase(0, start).size() > longest) {
            unreadable(code::size, "a line is longer than {} bytes", longest);
        }
    }
}

Zip::Zip(std::string_view bytes, Allowance& allowance) : bytes_(bytes), allowance_(allowance) {
    Unpacker unpacker(bytes, Packing::zip);
    while (const std::optional<ArchiveEntry> entry = unpacker.next()) {
        if (entry->is_encrypted) {
            unreadable(code::encrypted, "it is encrypted");
        }
        if (members_.size() == most_members) {
            unreadable(code::size, "it holds more than {} files", most_members);
        }
        members_.push_back({entry->name, entry->size});
    }
}

std::vector<std::string> Zip::names() const {
    std::vector<std::string> all(members_.size());
    std::ranges::transform(members_, all.begin(), &Member::name);
    return all;
}

bool Zip::has(std::string_view name) const {
    return std::ranges::count(members_, name, &Member::name) > 0;
}

Zip::Files Zip::unpack(const std::function<bool(std::string_view name)>& wanted) const {
    // If the declared sizes already exceed the allowance, refuse the zip before unpacking anything.
    Allowance announced = allowance_;
    for (const Member& member : members_) {
        announced.take(wanted(member.name) ? member.size : 0);
    }

    Files files;
    Unpacker unpacker(bytes_, Packing::zip);
    while (const std::optional<ArchiveEntry> entry = unpacker.next()) {
        if (wanted(entry->name)) {
            files[entry->name] = unpacker.read(allowance_);
        }
    }
    return files;
}

std::string Zip::unpack(std::string_view name) const {
    return std::move(
        unpack([&](std::string_view other) { return other == name; })[std::string(name)]);
}

}  // namespace ds
