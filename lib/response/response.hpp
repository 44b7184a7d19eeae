// An HTTP response, and what it makes of a record.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

struct Response {
    int64_t status = 0;
    Fields headers;
    std::string body;
    bool truncated = false;
    // Set if the body is only its start, because nothing would read it. It is the whole size.
    std::optional<size_t> unread_size;
    // Only the closing of the connection ended the body, so it cannot be known to be whole.
    bool open_ended = false;
    bool sets_cookie = false;
    // Set if no whole answer came. The status is then one that stands for the failure.
    std::optional<Reason> failure;
    // Why the status is no success, where the protocol is not HTTP.
    std::optional<Reason> refusal;
    // Of an FTP folder or a list of news, with names that are relative to its URL.
    std::optional<std::vector<Link>> entries;

    // A status line starts the headers afresh. Cookies are left out.
    void add_header_line(std::string_view line);

    // All the values of Content-Encoding.
    std::string codings() const;

    // Where a redirect leads, resolved against the URL that was asked for.
    std::optional<std::string> redirect_from(std::string_view url) const;
    std::optional<Seconds> retry_after(Time time) const;
};

// Whether the status says nothing lasting about the document, which is then kept.
bool is_transient(int64_t code);

void add_response(Record& record, Response response, const Config& config,
                  const SourceSettings& settings);
void add_body(Record& record, std::string bytes, bool truncated);
void add_redirect(Record& record, std::string target);

// A failure that may pass, for an answer that ended too early. `where` is such as "in its headers".
Response broken_off(std::string_view where);

}  // namespace ds
