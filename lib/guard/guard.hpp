// The deletion guard: decides whether what a run would do to a source looks like an accident.
#pragma once

#include <span>
#include <unordered_set>

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// The likeness of all login forms that have taken the place of a document, whatever they say.
constexpr uint64_t any_login_form = 2;

// A change to one page. Documents are given by their hashes, and 0 is none.
struct Proposal {
    std::string url;
    uint64_t before = 0;
    uint64_t after = 0;
    uint64_t likeness = 0;
    std::string redirect;
    bool signin = false;  // it has become a sign-in form, or redirects to one
    bool is_start = false;
    bool is_like_start = false;  // it now says what the start page says, and did not before
    bool has_password_field = false;
    bool follows_login_box = false;  // the page that links to it has a password field too
    bool survives = false;           // its text is still indexed under another URL
};

struct SourceFacts {
    size_t documents = 0;         // with those that this run has added
    std::vector<uint64_t> added;  // their hashes
    bool has_credentials = false;
    DeleteLimit limit;
};

struct Ruling {
    // Why the harmful proposals must wait for --force, if they must.
    std::optional<std::string> objection;
    std::vector<bool> harmful;
};

Ruling judge_proposals(std::span<const Proposal> proposals, const SourceFacts& facts);

// Whether MaxDelete forbids losing so many of a source's documents.
bool is_too_many(size_t lost, size_t documents, DeleteLimit limit);

}  // namespace ds
