// Defines the built-in functions that set sources, and that copy between sources and attributes.
#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "filter/function.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

using Renaming = std::pair<std::string, std::string>;

// Parses a list such as "a, b->c". A name without an arrow maps to itself.
std::vector<Renaming> renamings_in(std::string_view list) {
    std::vector<Renaming> renamings;
    for (const std::string_view item : split(list, ",")) {
        const size_t arrow = item.find("->");
        renamings.emplace_back(lowered(trim(item.substr(0, arrow))),
                               lowered(trim(arrow == item.npos ? item : item.substr(arrow + 2))));
    }
    return renamings;
}

Function assign_source(CallArguments& arguments) {
    const auto value = arguments.optional("value");
    const auto from = arguments.optional("src");
    if (value.has_value() == from.has_value()) {
        arguments.reject("it needs either value= or src=");
    }
    const std::string source = from ? arguments.source(*from) : "";
    return always([value, source, to = arguments.destination()](Resource& resource) {
        resource.assign(to, value ? value : resource.source(source));
    });
}

Function clear_source(CallArguments& arguments) {
    return always([source = arguments.source()](Resource& resource) {
        resource.assign(source, std::nullopt);
    });
}

// Lines are "text/html html htm", or "type=text/html exts=html,htm".
Function set_up_types(CallArguments& arguments) {
    const Path file =
        arguments.call().folder / arguments.optional("file").value_or("/etc/mime.types");
    std::string text;
    try {
        text = lowered(without_bom(read_file(file)));
    } catch (const Error& error) {
        arguments.reject(error.what());
    }
    StringMap<std::string>& types = arguments.filter().types.emplace();
    for (const std::string_view line : split(text, "\r\n")) {
        std::vector<std::string_view> words = split(cut(line, '#').first, " \t,=\"");
        std::erase_if(words,
                      [](std::string_view word) { return word == "type" || word == "exts"; });
        for (size_t i = 1; i < words.size() && contains(words[0], "/"); ++i) {
            types.emplace(words[i].substr(words[i].starts_with('.') ? 1 : 0), words[0]);
        }
    }
    if (types.empty()) {
        arguments.reject(
            fmt::format("{} lists no types; it must be UTF-8 text with lines such as "
                        "\"text/html html htm\"",
                        file.string()));
    }
    return [](Resource* /*resource*/) { return Answer::proceed; };
}

Function assign_type(CallArguments& arguments) {
    if (!arguments.filter().types) {
        arguments.reject("setup-type-by-extension must come before it");
    }
    const std::string source = arguments.source(arguments.optional("src").value_or("path"));
    arguments.filter().assigned.insert("type");
    return always([source, types = *arguments.filter().types](Resource& resource) {
        const std::string name = lowered(resource.source(source).value_or(""));
        if (const auto type = types.find(name.substr(name.rfind('.') + 1)); type != types.end()) {
            resource.assign("type", type->second);
        }
    });
}

void generate(Resource& resource, std::string_view name, const std::string& value) {
    resource.assign(name, value);
    resource.set_attribute(name, {value});
}

Function generate_by_text(CallArguments& arguments) {
    const std::string source = arguments.source();
    return always([source, matches = matcher_for(arguments.required("match"), arguments),
                   to = arguments.destination(),
                   value = arguments.required("value")](Resource& resource) {
        if (resource.source_passes(source, matches)) {
            generate(resource, to, value);
        }
    });
}

// ds-parse drops the raw bytes, so use the digest of them that the record keeps.
Function generate_md5(CallArguments& /*arguments*/) {
    return always([](Resource& resource) {
        const std::string& digest = resource.record().digest;
        generate(resource, "md5", digest.empty() ? digest_of(resource.text()) : digest);
    });
}

Function generate_expiry(CallArguments& arguments) {
    using namespace std::chrono;
    Seconds life = days(arguments.number("days", 0));
    life += hours(arguments.number("hours", 0));
    life += minutes(arguments.number("minutes", 0));
    life += seconds(arguments.number("seconds", 0));
    return always([life](Resource& resource) {
        generate(resource, "rd-expires", format_http_date(now() + life));
    });
}

Function generate_last_modified(CallArguments& /*arguments*/) {
    return always([](Resource& resource) {
        generate(resource, "rd-last-modified", format_http_date(now()));
    });
}

Function copy_attribute(CallArguments& arguments) {
    return always([from = lowered(arguments.required("src")), to = arguments.destination(),
                   longest = arguments.number("truncate", SIZE_MAX),
                   clean = arguments.flag("clean")](Resource& resource) {
        const Field* field = resource.attribute(from);
        std::vector<std::string> values =
            field == nullptr ? std::vector<std::string>() : field->values;
        for (std::string& value : values) {
            value = clean ? collapse_spaces(value) : value;
            const size_t cut_at = utf8_prefix(value, longest).size();
            value.resize(clean && cut_at < value.size() ? std::min(value.rfind(' ', cut_at), cut_at)
                                                        : cut_at);
        }
        if (field != nullptr) {
            resource.set_attribute(to, std::move(values));
        }
    });
}

Function rename_attribute(CallArguments& arguments) {
    const std::vector<Renaming> renamings = renamings_in(arguments.required("src"));
    for (const auto& [from, to] : renamings) {
        if (from == to || to.empty()) {
            arguments.reject("src= must be a list such as old->new,other->another");
        }
    }
    return always([renamings](Resource& resource) {
        for (const auto& [from, to] : renamings) {
            if (const Field* found = resource.attribute(from)) {
                Field field = *found;
                resource.set_attribute(field.name, {});
                resource.set_attribute(to, std::move(field.values));
            }
        }
    });
}

Function extract_source(CallArguments& arguments) {
    return always([renamings = renamings_in(arguments.required("src"))](Resource& resource) {
        for (const auto& [from, to] : renamings) {
            if (auto value = resource.source(from)) {
                resource.set_attribute(to, {std::move(*value)});
            }
        }
    });
}

}  // namespace

std::span<const BuiltIn> source_functions() {
    using P = FilterPhase;
    static constexpr auto functions = std::to_array<BuiltIn>({
        {"assign-source", P::metadata, P::generate, assign_source},
        {"clear-source", P::metadata, P::generate, clear_source},
        {"setup-type-by-extension", P::setup, P::setup, set_up_types},
        {"assign-type-by-extension", P::metadata, P::generate, assign_type},
        {"generate-by-exact", P::metadata, P::generate, generate_by_text},
        {"generate-by-prefix", P::metadata, P::generate, generate_by_text},
        {"generate-by-regex", P::metadata, P::generate, generate_by_text},
        {"generate-md5", P::data, P::generate, generate_md5},
        {"generate-rd-expires", P::generate, P::generate, generate_expiry},
        {"generate-rd-last-modified", P::generate, P::generate, generate_last_modified},
        {"copy-attribute", P::generate, P::generate, copy_attribute},
        {"rename-attribute", P::generate, P::generate, rename_attribute},
        {"extract-source", P::generate, P::generate, extract_source},
    });
    return functions;
}

}  // namespace ds
