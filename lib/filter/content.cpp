// The built-in filter functions that select links and text. ds-parse has already extracted both.
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "config/command.hpp"
#include "filter/function.hpp"
#include "process/guard.hpp"
#include "process/programs.hpp"
#include "record/soif.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t usual_link_count = 1024;
constexpr size_t longest_summary = size_t{64} << 20;

// Returns a function that calls `work`. If the directive has type=, it skips resources of other
// types.
template <class Work>
Function for_type(CallArguments& arguments, Work work) {
    return always([type = arguments.optional("type"), work = std::move(work)](Resource& resource) {
        if (!type || equals_nocase(resource.source("type").value_or(""), *type)) {
            work(resource);
        }
    });
}

// Only changes the type, so that the functions for text/html apply to the text from ds-parse.
Function convert_to_html(CallArguments& arguments) {
    return for_type(arguments, [](Resource& resource) {
        if (!resource.text().empty()) {
            resource.assign("type", "text/html");
        }
    });
}

Function enumerate_urls(CallArguments& arguments) {
    return for_type(
        arguments, [most = arguments.number("max", usual_link_count)](Resource& resource) {
            resource.enumerated = true;
            if (const auto& links = resource.record().links; links && links->size() > most) {
                size_t count = 0;
                std::erase_if(resource.edit_links(), [&](const Link& link) {
                    return link.rel != LinkRel::canonical && ++count > most;
                });
            }
        });
}

Function enumerate_urls_from_text(CallArguments& arguments) {
    return for_type(
        arguments, [most = arguments.number("max", usual_link_count)](Resource& resource) {
            constexpr std::string_view mark = "URL:";
            resource.enumerated = true;
            StringSet found;
            const std::string_view text = resource.text();
            for (size_t at = text.find(mark); at != text.npos && found.size() < most;
                 at = text.find(mark, at)) {
                const size_t start =
                    std::min(text.find_first_not_of(" \t", at + mark.size()), text.size());
                at = std::min(text.find_first_of(" \t\r\n<>\"", start), text.size());
                const auto url = normalise(text.substr(start, at - start));
                if (url && scheme_of(*url) != Scheme::other && found.insert(*url).second) {
                    resource.edit_links().push_back({*url});
                }
            }
        });
}

std::string_view first_characters(std::string_view text, size_t count) {
    size_t end = 0;
    for (size_t taken = 0; taken < count && end < text.size(); ++taken) {
        next_code_point(text, end);
    }
    return text.substr(0, end);
}

void set_text(Resource& resource, std::string_view name, std::string_view text) {
    if (first_value(resource.description(), name) != text) {
        resource.set_attribute(name, {valid_utf8(text)});
    }
}

Function extract_full_text(CallArguments& arguments) {
    return always([longest = arguments.number("truncate", SIZE_MAX),
                   to = lowered(arguments.optional("dst").value_or("body"))](Resource& resource) {
        const std::string_view text = resource.text();
        set_text(resource, to, longest >= text.size() ? text : first_characters(text, longest));
    });
}

std::string without_headings(std::string_view text, const Field* headings) {
    std::string rest;
    for (const std::string& heading :
         headings == nullptr ? std::span<const std::string>() : headings->values) {
        if (const size_t at = text.find(heading); at != text.npos) {
            rest += text.substr(0, at);
            text.remove_prefix(at + heading.size());
        }
    }
    return collapse_spaces(rest.append(text));
}

Function extract_html_text(CallArguments& arguments) {
    return for_type(arguments, [longest = arguments.number("truncate", SIZE_MAX),
                                bare = arguments.flag("skip-headings")](Resource& resource) {
        if (!bare) {
            return set_text(resource, "body", utf8_prefix(resource.text(), longest));
        }
        set_text(resource, "body",
                 utf8_prefix(without_headings(resource.text(), resource.attribute("headings")),
                             longest));
    });
}

Function extract_html_meta(CallArguments& arguments) {
    return for_type(arguments, [longest =
                                    arguments.number("truncate", SIZE_MAX)](Resource& resource) {
        for (size_t i = 0; i < resource.description().size(); ++i) {
            const Field& field = resource.description()[i];
            const auto is_long = [&](const std::string& value) { return value.size() > longest; };
            if ((field.name == "title" || field.name.starts_with("meta.")) &&
                std::ranges::any_of(field.values, is_long)) {
                for (std::string& value : resource.edit_description()[i].values) {
                    value.resize(utf8_prefix(value, longest).size());
                }
            }
        }
    });
}

Function extract_html_toc(CallArguments& arguments) {
    return for_type(arguments, [longest = arguments.number("truncate", SIZE_MAX),
                                deepest = arguments.number("level", SIZE_MAX)](Resource& resource) {
        const Field* headings = resource.attribute("headings");
        const std::string& levels = resource.record().levels;
        std::string contents;
        for (size_t i = 0; headings != nullptr && i < headings->values.size(); ++i) {
            if (i >= levels.size() || static_cast<size_t>(levels[i] - '0') <= deepest) {
                contents += headings->values[i] + "\n";
            }
        }
        set_text(resource, "table-of-contents", trim(utf8_prefix(contents, longest)));
    });
}

void add_summary(std::string_view output, Resource& resource) {
    const bool wrapped = trim(output).starts_with('@');
    const std::vector<SoifObject> objects =
        wrapped ? parse_soif(output) : std::vector<SoifObject>{{"", parse_soif_attributes(output)}};
    for (const SoifObject& object : objects) {
        for (Field attribute : object.attributes) {
            std::ranges::transform(attribute.values, attribute.values.begin(), valid_utf8);
            resource.set_attribute(attribute.name, std::move(attribute.values));
        }
    }
}

Function harvest_summarizer(CallArguments& arguments) {
    const std::string name = arguments.required("summarizer");
    const Path folder = arguments.call().folder;
    auto path = find_program("./" + name, folder);
    if (path = path ? path : find_program(name, folder); !path) {
        arguments.reject(fmt::format("there is no program {}", name));
    }
    return [path, folder, limit = arguments.filter().time_limit](Resource* resource) {
        const Guard guard;
        const ScratchFolder scratch;
        guard.take_folder(scratch.path());
        const Path input = scratch.path() / "input";
        replace_file(input, resource->text(), Durability::cached);
        const ProgramResult result = run_program({.words = {*path, input},
                                                  .time_limit = limit,
                                                  .output_limit = longest_summary,
                                                  .folder = folder,
                                                  .time_directive = "ParserTimeOut"});
        if (!result.failure.empty()) {
            throw Error(result.failure);
        }
        add_summary(result.output, *resource);
        return Answer::proceed;
    };
}

}  // namespace

std::span<const BuiltIn> content_functions() {
    using P = FilterPhase;
    static constexpr auto functions = std::to_array<BuiltIn>({
        {"convert-to-html", P::data, P::generate, convert_to_html},
        {"enumerate-urls", P::enumerate, P::enumerate, enumerate_urls},
        {"enumerate-urls-from-text", P::enumerate, P::enumerate, enumerate_urls_from_text},
        {"extract-full-text", P::generate, P::generate, extract_full_text},
        {"extract-html-meta", P::generate, P::generate, extract_html_meta},
        {"extract-html-text", P::generate, P::generate, extract_html_text},
        {"extract-html-toc", P::generate, P::generate, extract_html_toc},
        {"harvest-summarizer", P::generate, P::generate, harvest_summarizer},
    });
    return functions;
}

}  // namespace ds
