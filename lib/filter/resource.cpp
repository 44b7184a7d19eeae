#include "filter/resource.hpp"

#include "base/hash.hpp"
#include "url/address.hpp"
#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr auto url_sources =
    std::to_array<std::string_view>({"csid", "depth", "enumeration-filter", "generation-filter",
                                     "host", "ip", "protocol", "path", "url"});

constexpr auto content_sources =
    std::to_array<std::string_view>({"content-charset", "content-encoding", "content-length",
                                     "content-type", "expires", "last-modified", "type"});

std::optional<std::string> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

std::optional<std::string> address_of_host(const std::string& host) {
    static StringMap<std::optional<std::string>> known;
    const auto [entry, is_new] = known.try_emplace(host);
    if (const std::vector<Address> all =
            is_new && !host.empty() ? resolve_host(host) : std::vector<Address>();
        !all.empty()) {
        entry->second = all.front().text();
    }
    return entry->second;
}

std::optional<std::string> part_of_url(std::string_view name, std::string_view text) {
    const Url url = parse_url(text).value_or(Url());
    if (name == "ip") {
        return address_of_host(url.host.value_or(""));
    }
    return unless_empty(name == "host"   ? url.host.value_or("")
                        : name == "path" ? url.path
                                         : url.scheme);
}

std::optional<std::string> about_content(std::string_view name, const Record& record) {
    if ((name == "content-type" || name == "type") && !record.type.empty()) {
        return record.type;
    }
    if (name == "content-charset") {
        return unless_empty(record.charset);
    }
    if (name == "content-length" && (record.size || record.body)) {
        return std::to_string(record.size ? *record.size : std::ssize(*record.body));
    }
    if (name == "last-modified" && record.modified) {
        return format_http_date(*record.modified);
    }
    return unless_empty(first_value(record.headers, name));
}

const Field* find_nocase(const Fields& fields, std::string_view name) {
    const auto found = std::ranges::find_if(
        fields, [&](const Field& field) { return equals_nocase(field.name, name); });
    return found == fields.end() ? nullptr : &*found;
}

}  // namespace

std::optional<FilterPhase> phase_of_source(std::string_view name) {
    if (std::ranges::count(url_sources, name) > 0) {
        return FilterPhase::metadata;
    }
    return std::ranges::count(content_sources, name) > 0 ? std::optional(FilterPhase::data)
                                                         : std::nullopt;
}

std::optional<std::string> Resource::built_in(std::string_view name) const {
    if (name == "url") {
        return record_.url;
    }
    if (name == "depth") {
        return std::to_string(record_.depth.value_or(0));
    }
    if (name == "csid") {
        return digest_of(record_.url);
    }
    if (name.ends_with("-filter")) {
        return std::string(name == "enumeration-filter" ? enumerator_ : generator_);
    }
    return phase_of_source(name) == FilterPhase::metadata ? part_of_url(name, record_.url)
                                                          : about_content(name, record_);
}

std::optional<std::string> Resource::source(std::string_view name) const {
    if (const Field* given = find_field(assigned_, name)) {
        return given->values.empty() ? std::nullopt : std::optional(given->values.front());
    }
    if (auto value = phase_of_source(name) ? built_in(name) : std::nullopt) {
        return value;
    }
    const Field* field = attribute(name);
    return field == nullptr ? std::nullopt : std::optional(join(field->values, ";"));
}

bool Resource::source_passes(std::string_view name,
                             const std::function<bool(std::string_view)>& test) const {
    const auto value = source(name);
    if (!value || test(*value)) {
        return value.has_value();
    }
    if (is_one_of(name, {"url", "path"})) {
        return contains(*value, "%") && test(percent_decoded(*value));
    }
    const Field* field = contains(*value, ";") ? attribute(name) : nullptr;
    return field != nullptr && join(field->values, ";") == *value &&
           std::ranges::any_of(field->values, test);
}

Fields Resource::plain_sources() const {
    Fields all;
    const auto add = [&](std::string_view name) {
        if (auto value =
                name == "ip" || find_field(all, name) != nullptr ? std::nullopt : source(name)) {
            add_value(all, name, std::move(*value));
        }
    };
    std::ranges::for_each(url_sources, add);
    std::ranges::for_each(content_sources, add);
    std::ranges::for_each(assigned_, add, &Field::name);
    for (const Field& field : description()) {
        if (field.name.starts_with("meta.")) {
            add(cut(field.name, '.').second);
        }
    }
    return all;
}

void Resource::assign(std::string_view name, std::optional<std::string> value) {
    std::erase_if(assigned_, [&](const Field& field) { return field.name == name; });
    assigned_.push_back({std::string(name)});
    if (value) {
        assigned_.back().values.push_back(std::move(*value));
    }
}

std::vector<Link>& Resource::edit_links() {
    new_links_ = true;
    return record_.links ? *record_.links : record_.links.emplace();
}

std::string_view Resource::text() const {
    if (record_.fields && find_field(*record_.fields, "body") != nullptr) {
        return first_value(*record_.fields, "body");
    }
    return record_.body ? std::string_view(*record_.body) : "";
}

const Fields& Resource::description() const {
    static const Fields none;
    return edited_ ? *edited_ : record_.fields ? *record_.fields : none;
}

Fields& Resource::edit_description() {
    return edited_ ? *edited_ : edited_.emplace(record_.fields.value_or(Fields()));
}

const Field* Resource::attribute(std::string_view name) const {
    const Field* field = find_nocase(description(), name);
    return field != nullptr ? field : find_nocase(description(), "meta." + std::string(name));
}

void Resource::set_attribute(std::string_view name, std::vector<std::string> values) {
    Fields& fields = edit_description();
    const auto found = std::ranges::find_if(
        fields, [&](const Field& field) { return equals_nocase(field.name, name); });
    if (found == fields.end() && !values.empty()) {
        fields.push_back({std::string(name), std::move(values)});
    } else if (!values.empty()) {
        found->values = std::move(values);
    } else if (found != fields.end()) {
        fields.erase(found);
    }
}

}  // namespace ds
