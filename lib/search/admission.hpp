// Decides whether a query admits a document that does not come from its words, but from a pin or
// from its meaning.
#pragma once

#include "search/engine.hpp"

namespace ds {

class Admission {
public:
    // Limits and exclusions always hold. This says whether quotes, plus signs and sections do.
    enum class Demands { ignored, hold };

    // `query` is from Engine::parse(). The engine must outlive the admission.
    Admission(const Engine& engine, const Query& query, Demands demands);

    // Returns a query for all the documents that are admitted, or nothing if every document is.
    const std::optional<Query>& condition() const { return condition_; }

    bool admits(const std::string& url) const;

private:
    const Engine& engine_;
    std::optional<Query> condition_;
};

Query query_for_page(const std::string& url);

}  // namespace ds
