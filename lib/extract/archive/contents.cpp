#include "extract/archive/contents.hpp"

#include "extract/archive/members.hpp"
#include "extract/prose.hpp"
#include "scope/litter.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

bool is_hidden_member(std::string_view name) {
    return std::ranges::any_of(split(name, "/"), [](std::string_view segment) {
        return segment.starts_with('.') && segment != "..";
    });
}

MemberRules rules_for(const Body& archive, const Reader& reader) {
    return {reader.config().max_doc_size, [&](const std::string& name) -> std::optional<Reason> {
                const std::string url = member_url(archive.name, name);
                if (auto refusal = member_refusal(url, reader.config())) {
                    return refusal;
                }
                if (is_hidden_member(name) && !reader.settings().hidden_files) {
                    return because(code::litter,
                                   "names that start with a dot are left out unless you set "
                                   "\"HiddenFiles yes\"");
                }
                const std::string type =
                    parse_media_type(type_by_name(url, reader.config())).essence;
                if (!type.empty() && !reader.can_read(type)) {
                    return because(code::type, "no parser reads " + type);
                }
                return std::nullopt;
            }};
}

void add_text_of(const Member& member, Reader& reader, Prose& prose, Content& content) {
    if (member.is_left_out()) {
        return;
    }
    prose.paragraph();
    prose.add(member.name);
    try {
        const std::string_view named = type_by_name(member.name, reader.config());
        if (!member.unread) {
            prose.add_body_of(reader.read(
                {member.bytes,
                 parse_media_type(named.empty() ? type_by_content(member.bytes) : named),
                 member.name, 0, Origin::inner}));
        }
    } catch (const Unreadable& error) {
        if (!is_one_of(error.reason().code, {code::type, code::empty}) &&
            content.warnings.empty()) {
            content.warnings.push_back(
                fmt::format("the text of {} is missing: {}", member.name, error.what()));
        }
    }
}

}  // namespace

Content extract_archive(const Body& body, Reader& reader) {
    Members members = unpack_members(body.bytes, packing_of(body.bytes).value_or(Packing::tar),
                                     rules_for(body, reader), reader.allowance());
    Content content{.reason = members.damage, .levels_around_parts = reader.levels_around() + 1};
    if (body.origin == Origin::inner) {
        Prose prose;
        for (const Member& member : members.files) {
            add_text_of(member, reader, prose, content);
        }
        prose.move_to(content);
        return content;
    }

    if (std::ranges::all_of(members.files, &Member::is_left_out) && !content.reason) {
        content.reason = because(code::empty, "it holds no documents");
    }
    content.listing = !content.reason;
    for (Member& member : members.files) {
        content.parts.push_back({.member = std::move(member)});
    }
    return content;
}

Content extract_compressed(const Body& body, Reader& reader) {
    if (packing_of(body.bytes) == Packing::tar) {
        Content content = extract_archive(body, reader);
        content.type = media::tar;
        return content;
    }

    // The server may have unpacked the file already.
    const std::string unpacked =
        starts_compressed(body.bytes) ? reader.unpack_layers(body.bytes) : std::string(body.bytes);
    const auto is_wrapper = [](std::string_view type) {
        return format_of(type).parser == ParserId::compressed;
    };
    const size_t dot = body.name.rfind('.');
    const bool has_ending = is_wrapper(type_by_ending(lowered(body.name.substr(dot + 1))));
    const std::string name = body.name.substr(0, has_ending ? dot : std::string::npos);

    std::string_view type = type_by_name(name, reader.config());
    type = type.empty() || is_wrapper(type) ? type_by_content(unpacked) : type;
    return reader.read({unpacked, parse_media_type(type), name, 0, body.origin});
}

}  // namespace ds
