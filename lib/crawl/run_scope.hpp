// Provides the scope of the open run: the configuration's sources and the run's arguments.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

class RunScope {
public:
    // Throws if the run was started with other sources than this configuration has.
    RunScope(RunLog& log, Config config);
    RunScope(const RunScope&) = delete;
    RunScope& operator=(const RunScope&) = delete;

    const Scope& scope() const { return scope_; }
    const Config& config() const { return config_; }
    bool has_own_pipe() const { return has_own_pipe_; }

    // The id 0 corresponds to a null source.
    SourceId id_of(const Source* source) const;
    const Source* source(SourceId id) const;
    const SourceSettings& settings(SourceId id) const { return config_.settings_of(source(id)); }

    // A bridge's pages are kept fresh and swept by its feed, never by a crawl.
    bool is_bridge(SourceId id) const {
        return source(id) != nullptr && source(id)->kind == SourceKind::bridge;
    }

    // Returns a hash of every setting that affects what is stored for the URL.
    uint64_t recipe(const Page& page, const Verdict& verdict) const;
    uint64_t recipe(const std::string& url, const Verdict& verdict) const;

private:
    Config config_;
    Scope scope_;
    std::vector<SourceId> ids_;  // in the order of the sources
    std::unordered_map<SourceId, const Source*> sources_;
    bool has_own_pipe_ = false;
    mutable std::optional<uint64_t> converters_;
    uint64_t filters_ = 0;           // a hash of the URL filters
    std::vector<uint64_t> recipes_;  // in the same order, plus one for URLs without a source
};

}  // namespace ds
