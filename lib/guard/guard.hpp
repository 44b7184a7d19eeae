// The deletion guard: decides whether what a run would do to a source looks like an accident.
#pragma once

#include <span>
#include <unordered_set>

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// The `likeness` that all login forms share if they have replaced a document, whatever their text.
constexpr uint64_t any_login_form = 2;

// A change to one page. `before` and `after` are hashes of documents, and 0 means no document.
struct Proposal {
    std::string url;
    uint64_t before = 0;
    uint64_t after = 0;
    uint64_t likeness = 0;
    std::string redirect;
    bool signin = false;  // it has become a sign-in form, or redirects to one
    bool is_start = false;
    bool is_like_start = false;  // its text has become the same as the start page's
    bool has_password_field = false;
    bool follows_login_box = false;  // the page that links to it has a password field too
    bool survives = false;           // its text is still indexed under another URL
};

struct SourceFacts {
    size_t documents = 0;         // including the documents that this run has added
    std::vector<uint64_t> added;  // the hashes of the added documents
    bool has_credentials = false;
    DeleteLimit limit;
};

struct Ruling {
    // Why the harmful proposals must wait for --force, if they must.
    std::optional<std::string> objection;
    std::vector<bool> harmful;
};

Ruling judge_proposals(std::span<const Proposal> proposals, const SourceFacts& facts);

// Returns true if MaxDelete forbids removing `lost` of a source's `documents`.
bool is_too_many(size_t lost, size_t documents, DeleteLimit limit);

}  // namespace ds
