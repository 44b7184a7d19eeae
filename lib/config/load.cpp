#include "config/load.hpp"

#include "base/utf8.hpp"
#include "config/directives.hpp"
#include "config/shard.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t deepest_include = 16;

class Loader {
public:
    Loader(const ReadFile& read, const Store& store)
        : read_(read), domain_(store.whole_domain()), worker_(store.worker()) {}

    void read_file(const Path& file) {
        config_.file = std::filesystem::absolute(file).lexically_normal();
        apply(lex_config(read_(file), file.native()), file.parent_path());
        leave_block();
        if (!config_.domains.empty() && domain_ != Store().domain &&
            std::ranges::count(config_.domains, domain_) == 0) {
            throw UnknownDomain(fmt::format("{} has no \"Domain {}\", only {}", file.string(),
                                            domain_, join(config_.domains, ", ")));
        }
    }

    void read_overrides(std::span<const std::string> lines) {
        const Config before = config_;
        overridden_sources_ = config_.sources.size();

        // One option may hold several lines. They are numbered as the stages of a run see them.
        size_t lines_before = 0;
        for (const std::string& text : lines) {
            std::vector<Directive> directives = lex_config(text, "-o");
            for (Directive& directive : directives) {
                directive.where.line += lines_before;
            }
            apply(directives, {});
            lines_before += static_cast<size_t>(std::ranges::count(text, '\n')) + 1;
        }

        leave_block();
        put_new_rules_first(before);
        take_own_indexes(before);
    }

    Config take() {
        for (Source& source : config_.sources) {
            set_language(source.settings);
        }
        set_language(config_.settings);
        name_indexes();
        if (const auto shard = parse_shard(worker_)) {
            keep_share(config_, *shard);
        }
        return std::move(config_);
    }

private:
    void put_new_rules_first(const Config& before) {
        move_new_to_front(config_.filters, before.filters);
        move_new_to_front(config_.content_filters, before.content_filters);
        move_new_to_front(config_.aliases, before.aliases);
        move_new_to_front(config_.reverse_aliases, before.reverse_aliases);
        move_new_to_front(config_.types, before.types);
        move_new_to_front(config_.converters, before.converters);
    }

    // DBAddr lines in a Domain block or given with -o replace the earlier DBAddr lines.
    void take_own_indexes(const Config& before) {
        const auto inherited = std::ssize(before.indexes);
        if (std::ssize(config_.indexes) > inherited) {
            own_indexes_.assign(config_.indexes.begin() + inherited, config_.indexes.end());
            config_.indexes.resize(before.indexes.size());
            inherits_indexes_ = block_.empty();
        }
    }

    // Adds suffixes to the names of the indexes, so that no two domains share an index. Workers
    // share an index only if it is on a cluster.
    void name_indexes() {
        if (!own_indexes_.empty()) {
            config_.indexes = own_indexes_;
        }
        const std::string suffix =
            inherits_indexes_ && domain_ != Store().domain ? "-" + domain_ : "";
        StringSet names;
        for (IndexAddress& address : config_.indexes) {
            if (address.is_cluster()) {
                address.suffix = lowered(suffix);
            } else {
                address.place.text += suffix + (worker_.empty() ? "" : "@" + worker_);
            }
            if (!names.insert(address.name()).second) {
                address.place.where.reject(
                    "another DBAddr names {} too; remove one of the two lines", address.name());
            }
        }
    }

    // The same URL has a different body in each language, so each language gets its own mirror.
    void set_language(SourceSettings& settings) const {
        settings.credentials.language_cookie = config_.language_cookie;
        for (Path* root : {&settings.mirror.root, &settings.mirror.headers_root}) {
            if (!root->empty() && !config_.language_cookie.empty()) {
                *root /= percent_encoded(config_.language_cookie, file_name_set);
            }
        }
    }

    // A Domain block inherits rules and settings. Sources outside all blocks belong to the default
    // domain.
    void enter_block(const std::string& name, const Location& where) {
        leave_block();
        try {
            check_domain_name(replaced(name, "@", " "));
        } catch (const Error& error) {
            where.reject("{}", error.what());
        }
        // Index names on a cluster are in lower case, so domain names must differ in more than
        // case.
        for (const std::string& other : config_.domains) {
            if (equals_nocase(other, name)) {
                where.reject("there is a \"Domain {}\" already", other);
            }
        }
        config_.domains.push_back(block_ = name);
        if (name != domain_) {
            return;
        }
        if (name != Store().domain) {
            config_.sources.clear();
            config_.source_places.clear();
            config_.starts.clear();
        }
        before_block_ = config_;
    }

    void leave_block() {
        robot_.finish();
        if (block_ == domain_) {
            take_own_indexes(before_block_);
            put_new_rules_first(before_block_);
            if (config_.hook && (!before_block_.hook ||
                                 before_block_.hook->where.text() != config_.hook->where.text())) {
                config_.hook->is_common = false;
            }
        }
        block_.clear();
    }

    void act_on(Structure structure, Arguments& arguments) {
        if (structure == Structure::include) {
            include(arguments.folder() / arguments.word(), arguments.where());
        } else if (structure == Structure::domain) {
            enter_block(arguments.word(), arguments.where());
        } else if (block_.empty()) {
            arguments.reject("there is no Domain block to end here");
        } else {
            leave_block();
        }
    }

    bool is_foreign(const DirectiveType& type) const {
        const bool is_source =
            is_one_of(type.name, {"Server", "Realm", "Subnet", "Bridge", "URL", "Sitemap"});
        const bool left_own =
            std::ranges::count(config_.domains, domain_) > 0 && domain_ != Store().domain;
        return block_.empty() ? is_source && left_own && overridden_sources_ == 0
                              : block_ != domain_;
    }

    template <class Rule>
    static void move_new_to_front(std::vector<Rule>& rules, const std::vector<Rule>& old) {
        std::rotate(rules.begin(), rules.begin() + std::ssize(old), rules.end());
    }

    void apply(const std::vector<Directive>& directives, const Path& folder) {
        for (const Directive& directive : directives) {
            const DirectiveType* type = find_directive(directive.name);
            if (type == nullptr) {
                RobotConfig unused;
                if (!robot_.read(directive, folder,
                                 block_.empty() || block_ == domain_ ? config_.robot : unused)) {
                    pass_over(directive);
                }
                continue;
            }

            Arguments arguments(directive, type->usage, folder);
            if (const auto* structure = std::get_if<Structure>(&type->read)) {
                act_on(*structure, arguments);
            } else if (is_foreign(*type)) {
                continue;
            } else if (const auto* global = std::get_if<ReadGlobal>(&type->read)) {
                (*global)(arguments, config_);
            } else if (const auto* setting = std::get_if<ReadSetting>(&type->read)) {
                for (Source& source : std::span(config_.sources).first(overridden_sources_)) {
                    Arguments again = arguments;
                    (*setting)(again, source.settings);
                }
                (*setting)(arguments, config_.settings);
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
    std::string domain_;
    std::string worker_;
    std::vector<IndexAddress> own_indexes_;
    bool inherits_indexes_ = true;
    Config config_;
    RobotReader robot_;
    std::string block_;  // the name of the Domain block being read, or empty
    Config before_block_;
    size_t overridden_sources_ = 0;
    size_t depth_ = 0;
    StringSet warned_;
};

}  // namespace

Config load_config(const Path& file, std::span<const std::string> lines, const ReadFile& read,
                   const std::string& domain) {
    Loader loader(read, {.domain = domain});
    if (!file.empty()) {
        loader.read_file(file);
    }
    loader.read_overrides(lines);
    return loader.take();
}

}  // namespace ds
