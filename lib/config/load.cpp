#include "config/load.hpp"

#include "base/utf8.hpp"
#include "config/directives.hpp"

namespace ds {
namespace {

constexpr size_t deepest_include = 16;

class Loader {
public:
    explicit Loader(const ReadFile& read) : read_(read) {}

    void read_file(const Path& file) {
        config_.file = std::filesystem::absolute(file).lexically_normal();
        apply(lex_config(read_(file), file.native()), file.parent_path());
    }

    void read_overrides(std::span<const std::string> lines) {
        const Config before = config_;
        overridden_sources_ = config_.sources.size();
        for (size_t i = 0; i < lines.size(); ++i) {
            std::vector<Directive> directives = lex_config(lines[i], "-o");
            for (Directive& directive : directives) {
                directive.where.line = i + 1;
            }
            apply(directives, {});
        }

        move_new_to_front(config_.filters, before.filters);
        move_new_to_front(config_.content_filters, before.content_filters);
        move_new_to_front(config_.aliases, before.aliases);
        move_new_to_front(config_.reverse_aliases, before.reverse_aliases);
        move_new_to_front(config_.types, before.types);
    }

    Config take() { return std::move(config_); }

private:
    template <class Rule>
    static void move_new_to_front(std::vector<Rule>& rules, const std::vector<Rule>& old) {
        std::rotate(rules.begin(), rules.begin() + std::ssize(old), rules.end());
    }

    void apply(const std::vector<Directive>& directives, const Path& folder) {
        for (const Directive& directive : directives) {
            const DirectiveType* type = find_directive(directive.name);
            if (type == nullptr) {
                pass_over(directive);
                continue;
            }

            Arguments arguments(directive, type->usage, folder);
            if (const auto* global = std::get_if<ReadGlobal>(&type->read)) {
                (*global)(arguments, config_);
            } else if (const auto* setting = std::get_if<ReadSetting>(&type->read)) {
                for (Source& source : std::span(config_.sources).first(overridden_sources_)) {
                    Arguments again = arguments;
                    (*setting)(again, source.settings);
                }
                (*setting)(arguments, config_.settings);
            } else {
                include(folder / arguments.word(), directive.where);
            }
            if (arguments.left() > 0) {
                arguments.reject("too many arguments");
            }
        }
    }

    void pass_over(const Directive& directive) {
        if (!is_legacy_directive(directive.name)) {
            // What follows an equals sign may be a password.
            const std::string_view name =
                utf8_prefix(directive.name, std::min<size_t>(directive.name.find('='), 63) + 1);
            directive.where.reject("unknown directive \"{}\" (did you mean \"{}\"?)", name,
                                   nearest_directive(name));
        }
        if (warned_.insert(lowered(directive.name)).second) {
            config_.warnings.push_back(fmt::format("{}: {} has no effect in ds; see ds-compat(7)",
                                                   directive.where.text(), directive.name));
        }
    }

    void include(const Path& file, const Location& where) {
        if (++depth_ > deepest_include) {
            where.reject("Include is nested more than {} deep; does {} include itself?",
                         deepest_include, file.string());
        }
        std::string text;
        try {
            text = read_(file);
        } catch (const Error& error) {
            where.reject("{}", error.what());
        }
        apply(lex_config(text, file.native()), file.parent_path());
        --depth_;
    }

    const ReadFile& read_;
    Config config_;
    size_t overridden_sources_ = 0;
    size_t depth_ = 0;
    StringSet warned_;
};

}  // namespace

Config load_config(const Path& file, std::span<const std::string> lines, const ReadFile& read) {
    Loader loader(read);
    if (!file.empty()) {
        loader.read_file(file);
    }
    loader.read_overrides(lines);
    return loader.take();
}

}  // namespace ds
