#include "record/record.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"

namespace ds {

const Field* find_field(const Fields& fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &Field::name);
    return found == fields.end() ? nullptr : &*found;
}

std::string_view first_value(const Fields& fields, std::string_view name) {
    const Field* field = find_field(fields, name);
    return field == nullptr || field->values.empty() ? std::string_view() : field->values.front();
}

void add_value(Fields& fields, std::string_view name, std::string value) {
    auto found = std::ranges::find(fields, name, &Field::name);
    if (found == fields.end()) {
        found = fields.insert(found, {.name = std::string(name)});
    }
    found->values.push_back(std::move(value));
}

void Link::set_rel(std::string_view name) {
    rel = link_rel_names.find_exact(name).value_or(LinkRel::other);
    other_rel = rel == LinkRel::other ? name : "";
}

Reason because(std::string_view code, std::string_view message, std::string_view rule) {
    return {std::string(tool_name()), std::string(code), valid_utf8(message), valid_utf8(rule)};
}

void carry_denial(Fields& metadata, std::string_view name, const std::optional<Reason>& denial) {
    if (denial) {
        metadata.push_back({std::string(name), {denial->message, denial->rule}});
    }
}

std::optional<Reason> carried_denial(const Fields& metadata, std::string_view name) {
    const Field* field = find_field(metadata, name);
    if (field == nullptr || field->values.size() != 2) {
        return std::nullopt;
    }
    return Reason{"ds-filter", std::string(code::rule), field->values[0], field->values[1]};
}

const Unknown* Record::malformed_access() const {
    const auto found = std::ranges::find_if(unknown, [](const Unknown& member) {
        return is_one_of(member.key, {"access", "file_access"});
    });
    return found == unknown.end() ? nullptr : &*found;
}

void Record::set_body(std::string bytes) {
    size = static_cast<int64_t>(bytes.size());
    digest = digest_of(bytes);
    body = std::move(bytes);
}

void Record::give_up(Op outcome, Reason why) {
    packed.reset();
    op = outcome;
    reason = std::move(why);
    body.reset();
    fields.reset();
    anchors.clear();
    blocks.clear();
    levels.clear();
}

}  // namespace ds
