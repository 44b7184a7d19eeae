// Defines the built-in functions that allow or deny a resource.
#include "base/log.hpp"
#include "filter/function.hpp"

namespace ds {
namespace {

Answer allowing(bool allowed) {
    return allowed ? Answer::proceed : Answer::deny;
}

void require_once(CallArguments& arguments, const std::string& key) {
    if (!arguments.filter().used.insert(arguments.call().function + " " + key).second) {
        arguments.reject("a filter may call this function only once");
    }
}

Function filter_by_text(CallArguments& arguments) {
    const std::string source = arguments.source();
    const auto allow = arguments.optional("allow");
    const auto deny = arguments.optional("deny");
    if (allow.has_value() == deny.has_value()) {
        arguments.reject("it needs either allow= or deny=");
    }
    const std::string& text = allow ? *allow : *deny;
    return [source, allows = allow.has_value(), all = text == "all",
            matches = matcher_for(text, arguments)](Resource* resource) {
        return allowing((all || resource->source_passes(source, matches)) == allows);
    };
}

// With src=hosts or src=objects, allows the first `value` different hosts or URLs, however often
// they recur. With any other source, denies a resource whose number is greater than `value`.
Function filter_by_max(CallArguments& arguments) {
    const std::string counted = lowered(arguments.required("src"));
    const size_t most = arguments.number("value");
    require_once(arguments, counted);
    if (counted == "hosts" || counted == "objects") {
        return [source = counted == "hosts" ? "host" : "url", most,
                seen = StringSet()](Resource* resource) mutable {
            const std::string value = resource->source(source).value_or("");
            return allowing(seen.contains(value) ||
                            (seen.size() < most && seen.insert(value).second));
        };
    }
    return [source = arguments.source(counted), most](Resource* resource) {
        return allowing(to_number<size_t>(resource->source(source).value_or("")).value_or(0) <=
                        most);
    };
}

Function filter_by_md5(CallArguments& arguments) {
    require_once(arguments, "");
    if (!arguments.filter().used.contains("generate-md5")) {
        arguments.reject("generate-md5 must come before it");
    }
    return [firsts = StringMap<std::string>()](Resource* resource) mutable {
        const std::string& url = resource->record().url;
        return allowing(
            firsts.try_emplace(resource->source("md5").value_or(url), url).first->second == url);
    };
}

Function nothing_to_do(CallArguments& /*arguments*/) {
    return [](Resource* /*resource*/) { return Answer::proceed; };
}

// The default filter of the Sun ONE robot names a rules file in a syntax that ds cannot read. Here
// the file must hold ds directives, and a missing file is only a warning.
Function set_up_rules(CallArguments& arguments) {
    arguments.optional("logfile");
    const auto name = arguments.optional("config");
    const Path file = arguments.call().folder / name.value_or("");
    if (name && !std::filesystem::exists(file)) {
        arguments.filter().warnings.push_back(
            fmt::format("{}: config= is passed over, because the file {} does not exist",
                        arguments.call().where.text(), file.string()));
    } else if (name) {
        try {
            arguments.filter().rules = arguments.filter().load_rules(file);
        } catch (const Error& error) {
            arguments.reject(
                fmt::format("config= must name a file of ds directives: {}", error.what()));
        }
    }
    return nothing_to_do(arguments);
}

Function process_rules(CallArguments& arguments) {
    const FilterState& filter = arguments.filter();
    return [rules = filter.rules ? filter.rules : filter.load_rules({})](Resource* resource) {
        return allowing(!rules(resource->record().url));
    };
}

// Each pattern is compiled once, so there is nothing to cache.
Function set_up_regex_cache(CallArguments& arguments) {
    arguments.number("cache-size", 0);
    return nothing_to_do(arguments);
}

}  // namespace

std::span<const BuiltIn> filtering_functions() {
    using enum FilterPhase;
    static constexpr auto functions = std::to_array<BuiltIn>({
        {"filter-by-exact", metadata, generate, filter_by_text},
        {"filter-by-prefix", metadata, generate, filter_by_text},
        {"filter-by-regex", metadata, generate, filter_by_text},
        {"filter-by-max", metadata, generate, filter_by_max},
        {"filter-by-md5", data, generate, filter_by_md5},
        {"filterrules-setup", setup, setup, set_up_rules},
        {"filterrules-process", metadata, generate, process_rules},
        {"filterrules-shutdown", shutdown, shutdown, nothing_to_do},
        {"setup-regex-cache", setup, setup, set_up_regex_cache},
    });
    return functions;
}

}  // namespace ds
