#include "dump/restore.hpp"

#include "base/log.hpp"
#include "base/stream.hpp"
#include "dump/domain_loader.hpp"
#include "parse/archive.hpp"

namespace ds {
namespace {

class Restorer {
public:
    explicit Restorer(const RestoreOptions& options) : options_(options) {}

    void take(std::string_view text) {
        const std::string_view line = trim(without_bom(text));
        ++number_;
        try {
            if (!line.empty()) {
                take_line(line);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("line {}: {}", number_, error.what()), error.exit());
        }
        if (progress_.due()) {
            progress_.show(counted(number_, "line"));
        }
    }

    void require_whole() const {
        if (lines_) {
            fail("the dump is cut: it stops at line {}, before its end", number_);
        }
        if (loaders_.empty()) {
            fail("the input has no dump{}",
                 options_.domain.empty() ? "" : " of the domain " + options_.domain);
        }
    }

    void undo() {
        loaders_.clear();
        for (const Path& folder : created_) {
            std::error_code ignored;
            std::filesystem::remove_all(folder, ignored);
        }
    }

    void finish() {
        for (auto& [name, loader] : loaders_) {
            loader.commit();
        }
        std::string outage;
        for (auto& [name, loader] : loaders_) {
            try {
                loader.publish();
            } catch (const Error& error) {
                if (error.exit() != Exit::incomplete) {
                    throw;
                }
                outage = error.what();
            }
        }
        if (!outage.empty()) {
            throw Error(outage, Exit::incomplete);
        }
    }

private:
    void take_line(std::string_view line) {
        // Nearly all lines are pages, which are thus parsed only once.
        const bool like_record = lines_ && line.starts_with(R"({"url":)");
        const JsonValue json = like_record ? JsonValue() : reader_.read(line);
        if (!like_record && !json.is_object()) {
            fail("{}", lines_ ? "it is not a JSON object; the dump may be cut"
                              : "this is not the start of a dump from ds-dump");
        }
        const auto kind = like_record ? DumpLine::page : dump_line_names.find(json["kind"].view());
        if (lines_.has_value() == (kind == DumpLine::dump)) {
            fail("{}", lines_ ? "the dump is cut: another starts before its end"
                              : "this is not the start of a dump from ds-dump");
        }
        lines_ = lines_.value_or(0) + 1;
        switch (kind ? *kind : read_name(json["kind"], dump_line_names)) {
        case DumpLine::dump:
            return begin_dump(json);
        case DumpLine::end:
            return end_dump(json);
        case DumpLine::domain:
            return begin_domain(json);
        default:
            if (!has_domain_) {
                fail("no line before it names a domain");
            }
            if (loader_ != nullptr) {
                loader_->take(kind.value_or(DumpLine::page), json, line);
            }
        }
    }

    void begin_dump(const JsonValue& json) {
        if (const int64_t format = json["format"].integer(); format != dump_format) {
            fail("the dump has format {}, and this ds reads format {}; use a newer ds", format,
                 dump_format);
        }
        has_domain_ = false;
    }

    void end_dump(const JsonValue& json) {
        const size_t found = std::exchange(lines_, std::nullopt).value_or(0);
        if (json["lines"] && json["lines"].integer() != static_cast<int64_t>(found)) {
            fail(
                "the dump has {} of its {} lines; if that is meant, take \"lines\" out of its last",
                found, json["lines"].integer());
        }
    }

    void begin_domain(const JsonValue& json) {
        const Store store{options_.root, json["name"].string()};
        check_domain_name(store.domain);
        has_domain_ = true;
        loader_ = nullptr;
        if (options_.domain.empty() ||
            is_one_of(options_.domain, {store.domain, store.whole_domain()})) {
            const Store own = options_.shard ? store.share(*options_.shard) : store;
            const bool is_new = !std::filesystem::exists(own.folder());
            loader_ = &loaders_.try_emplace(own.domain, own, options_).first->second;
            if (is_new) {
                created_.push_back(own.folder());
            }
            loader_->take(DumpLine::domain, json, {});
        }
    }

    const RestoreOptions& options_;
    JsonReader reader_;
    std::map<std::string, DomainLoader> loaders_;
    DomainLoader* loader_ = nullptr;  // none for a domain that is passed over
    std::vector<Path> created_;
    bool has_domain_ = false;
    std::optional<size_t> lines_;  // of the dump that is open
    size_t number_ = 0;
    Progress progress_;
};

}  // namespace

void restore(int input, const RestoreOptions& options) {
    Restorer restorer(options);
    try {
        each_unpacked_line(input, LineReader::default_limit,
                           [&](std::string_view line) { restorer.take(line); });
        restorer.require_whole();
    } catch (const Error& error) {
        restorer.undo();
        throw Error(fmt::format("{}; nothing was restored", error.what()), error.exit());
    }
    restorer.finish();
}

}  // namespace ds
