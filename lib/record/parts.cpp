#include "record/parts.hpp"

#include "base/hash.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t longest_key = 250;

// Returns a key that stays the same when other messages are added or removed.
std::string message_key(std::string_view bytes) {
    const std::string head =
        "\n" + std::string(bytes.substr(0, std::min(bytes.find("\n\n"), bytes.find("\n\r\n"))));
    const size_t at = find_nocase(head, "\nmessage-id:");
    const std::string_view value =
        at == head.npos ? "" : trim(cut(std::string_view(head).substr(at), ':').second);
    const std::string_view id = cut(cut(cut(value, '\n').first, '<').second, '>').first;
    return id.empty() || id.size() > longest_key ? digest_of(bytes)
                                                 : percent_encoded(id, file_name_set);
}

void add_member(Record& record, Member member) {
    record.modified = member.modified;
    if (member.is_left_out()) {
        return record.give_up(Op::remove, std::move(*member.unread));
    }
    if (!member.unread) {
        return record.set_body(std::move(member.bytes));
    }
    record.reason = std::move(member.unread);
    record.size = static_cast<int64_t>(member.size);
    record.digest = digest_of(fmt::format("{} {}", member.size, record.url));
}

}  // namespace

std::optional<Record> PartMaker::make(Part part, std::string_view box) {
    std::string url = part.member ? member_url(box, part.member->name) : part.url;
    if (url.empty() || url == box) {
        url = fmt::format("{}{}{}", box, message_mark,
                          part.message.empty() ? part.key : message_key(part.message));
        url += urls_.contains(url) ? "." + digest_of(part.message) : "";
        if (!urls_.insert(url).second) {
            return std::nullopt;
        }
    }
    const std::string outermost(without_part(whole_.url));
    const bool wants_all = outermost == whole_.url;
    if (!wants_all && url != whole_.url && !whole_.url.starts_with(url + '#')) {
        return std::nullopt;
    }

    Record record{.url = std::move(url),
                  .ticket = whole_.ticket,
                  .part = wants_all ? std::optional(count_++) : std::nullopt,
                  .depth = whole_.depth,
                  .folders = whole_.folders,
                  .via = outermost,
                  .status = whole_.status,
                  .fields = whole_.fields,
                  .access = whole_.access,
                  .file_access = whole_.file_access,
                  .unknown = whole_.unknown};
    if (part.deleted) {
        record.give_up(Op::remove, because(code::unlinked, fmt::format("{} deletes it", box)));
    } else if (part.member) {
        add_member(record, std::move(*part.member));
    } else if (part.message.empty()) {
        std::ranges::move(part.fields, std::back_inserter(record.fields ? *record.fields
                                                                        : record.fields.emplace()));
    } else {
        record.type = "message/rfc822";
        record.set_body(std::move(part.message));
    }
    return record;
}

}  // namespace ds
