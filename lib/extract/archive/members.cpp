#include "extract/archive/members.hpp"

#include "base/utf8.hpp"
#include "extract/content.hpp"
#include "media/formats.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t longest_name = 4096;

// Gives every file of one archive a name of its own.
class MemberNames {
public:
    // A name that is not UTF-8 is in the code page of DOS, by the specification of zip.
    std::string name_for(std::string_view given) {
        given = given.substr(0, longest_name);
        const std::string text =
            valid_utf8(given) == given ? std::string(given) : decode(given, dos_charset).text;
        std::string path;
        for (const std::string_view segment : split(text, "/\\")) {
            path += segment == "." ? "" : fmt::format("{}{}", path.empty() ? "" : "/", segment);
        }
        const size_t count = ++counts_[path];
        return count == 1 && !path.empty() ? path : name_for(fmt::format("({})/{}", count, path));
    }

private:
    StringMap<size_t> counts_;
};

class MemberWalk {
public:
    MemberWalk(std::string_view bytes, Packing packing, const MemberRules& rules,
               Allowance& allowance)
        : unpacker_(bytes, packing), packing_(packing), rules_(rules), allowance_(allowance) {}

    // Returns the next file, without its bytes, and counts it against the allowance.
    std::optional<Member> next() {
        while (const std::optional<ArchiveEntry> entry = unpacker_.next()) {
            allowance_.take_member();
            std::optional<Member> member;
            if (entry->is_file) {
                member = {names_.name_for(entry->name), entry->name, entry->size, entry->modified};
                member->unread = refusal(*entry, member->name);
            }

            // Only zip can pass over a member without unpacking it.
            const bool is_free = packing_ == Packing::zip && (!member || member->unread);
            const size_t start = packing_ == Packing::tar ? unpacker_.position() : 0;
            allowance_.take(start - std::min(start, counted_to_));
            allowance_.take(is_free ? 0 : entry->size);
            counted_to_ = start + entry->size;
            if (member) {
                return member;
            }
        }
        return std::nullopt;
    }

    // In a zip, a damaged member says nothing about the next one.
    void fill(Member& member) {
        try {
            while (!member.unread && unpacker_.read_piece(member.bytes) > 0) {
                if (member.bytes.size() > member.size) {
                    unreadable(code::malformed, "it is larger than its archive says");
                }
            }
        } catch (const Unreadable& error) {
            if (packing_ == Packing::tar) {
                throw;
            }
            member.bytes = {};
            member.unread = error.reason();
        }
    }

private:
    std::optional<Reason> refusal(const ArchiveEntry& entry, const std::string& name) const {
        if (auto reason = rules_.refusal(name)) {
            return reason;
        }
        if (entry.is_encrypted) {
            return because(code::encrypted, "it is encrypted");
        }
        if (entry.size > rules_.largest) {
            return because(code::size, "it is larger than MaxDocSize");
        }
        return std::nullopt;
    }

    Unpacker unpacker_;
    Packing packing_;
    const MemberRules& rules_;
    Allowance& allowance_;
    MemberNames names_;
    size_t counted_to_ = 0;
};

std::optional<std::string> unpack_one(std::string_view archive, const std::string& name,
                                      size_t largest, Allowance& allowance) {
    const MemberRules rules{largest, [&](const std::string& other) {
                                return other == name ? std::nullopt : std::optional(Reason());
                            }};
    MemberWalk walk(archive, packing_of(archive).value_or(Packing::tar), rules, allowance);
    while (std::optional<Member> member = walk.next()) {
        if (member->name == name) {
            walk.fill(*member);
            return member->unread ? std::nullopt : std::optional(std::move(member->bytes));
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Packing> packing_of(std::string_view bytes) {
    if (bytes.starts_with("PK\3\4")) {
        return Packing::zip;
    }
    if (bytes.starts_with("7z\xBC\xAF\x27\x1C")) {
        return Packing::seven_zip;
    }
    std::string start;
    if (starts_compressed(bytes)) {
        Unpacker stream(bytes, Packing::stream);
        if (stream.next()) {
            stream.read_piece(start);
        }
    }
    return looks_like_tar(start.empty() ? bytes : start) ? std::optional(Packing::tar)
                                                         : std::nullopt;
}

Members unpack_members(std::string_view bytes, Packing packing, const MemberRules& rules,
                       Allowance& allowance) {
    // These two list their members, so one that is too large is refused before any unpacking.
    if (packing != Packing::tar) {
        Allowance announced = allowance;
        for (MemberWalk walk(bytes, packing, rules, announced); walk.next();) {
        }
    }

    Members members;
    try {
        MemberWalk walk(bytes, packing, rules, allowance);
        while (std::optional<Member> member = walk.next()) {
            walk.fill(*member);
            members.files.push_back(std::move(*member));
        }
    } catch (const Unreadable& error) {
        if (members.files.empty() || error.reason().code == code::size) {
            throw;
        }
        members.damage = error.reason();
    }
    return members;
}

std::optional<std::string> unpack_member(std::string_view archive, std::string_view url,
                                         size_t largest) {
    std::optional<std::string> bytes;
    Allowance allowance(unpacked_sizes * largest);
    try {
        for (const std::string& name : member_names(url)) {
            bytes = unpack_one(bytes ? *bytes : archive, name, largest, allowance);
            if (!bytes) {
                break;
            }
        }
    } catch (const Unreadable&) {
        return std::nullopt;
    }
    return bytes;
}

}  // namespace ds
