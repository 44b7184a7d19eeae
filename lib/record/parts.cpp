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

}  // namespace

std::optional<Record> PartMaker::make(Part part) {
    const std::string box(without_message(whole_.url));
    std::string url = part.url;
    if (url.empty() || url == box) {
        url = box + std::string(message_mark) +
              (part.message.empty() ? part.key : message_key(part.message));
        url += urls_.contains(url) ? "." + digest_of(part.message) : "";
        if (!urls_.insert(url).second) {
            return std::nullopt;
        }
    }
    if (box != whole_.url && url != whole_.url) {
        return std::nullopt;
    }

    Record record{.url = std::move(url),
                  .ticket = whole_.ticket,
                  .part = box == whole_.url ? std::optional(count_++) : std::nullopt,
                  .depth = whole_.depth,
                  .folders = whole_.folders,
                  .via = box,
                  .status = whole_.status,
                  .fields = whole_.fields,
                  .access = whole_.access,
                  .file_access = whole_.file_access,
                  .unknown = whole_.unknown};
    if (part.deleted) {
        record.give_up(Op::remove, because(code::unlinked, box + " deletes it"));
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
