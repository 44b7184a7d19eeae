// Holds an HTTP response, and applies it to a record.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

struct Response {
    int64_t status = 0;
    Fields headers;
    std::string body;
    bool truncated = false;
    // The size of the whole body. Set if `body` holds only the start, because no parser would read
    // it.
    std::optional<size_t> unread_size;
    // True if only the closing of the connection ended the body, which may therefore be incomplete.
    bool open_ended = false;
    bool sets_cookie = false;
    // Set if no complete answer came. ds then chooses a status that stands for the failure.
    std::optional<Reason> failure;
    // For protocols other than HTTP, the reason why the status is not a success.
    std::optional<Reason> refusal;
    // The entries of an FTP folder or a news listing. Their names are relative to the requested
    // URL.
    std::optional<std::vector<Link>> entries;

    // A status line discards the headers so far. Cookies are left out.
    void add_header_line(std::string_view line);

    // Returns all the values of Content-Encoding, joined by commas.
    std::string codings() const;

    // Returns the target of a redirect, resolved against the requested URL.
    std::optional<std::string> redirect_from(std::string_view url) const;
    std::optional<Seconds> retry_after(Time time) const;
};

// Whether the status says nothing lasting about the document, which is then kept.
bool is_transient(int64_t code);

void add_response(Record& record, Response response, const Config& config,
                  const SourceSettings& settings);
void add_body(Record& record, std::string bytes, bool truncated);
void add_redirect(Record& record, std::string target);

// Returns a temporary failure for an answer that ended too early. `where` is a text such as "in its
// headers".
Response broken_off(std::string_view where);

}  // namespace ds
