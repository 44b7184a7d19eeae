#include "source/ftp/replies.hpp"

#include "base/utf8.hpp"

namespace ds {

std::string ftp_etag(size_t size, std::string_view time_digits) {
    return fmt::format("{}-{}", size, time_digits);
}

// MDTM and SIZE both reply with code 213. A value that parses as a 14-digit time is taken for the
// time, because no file is that large.
void FtpReplies::add(std::string_view line) {
    line = trim(line);
    if (line.size() < 4 || !is_digit(line[0]) || line[3] != ' ') {
        return;
    }
    last_ = printable(line.substr(0, 300));
    if (const std::string_view value = cut(line.substr(4), '.').first; line.starts_with("213")) {
        if (parse_time_digits(value)) {
            time_ = value;
        } else {
            size_ = to_number<size_t>(value);
        }
    }
}

void FtpReplies::describe_file(const Request& request, Response& response) const {
    if (const auto time = parse_time_digits(time_); time && size_) {
        add_value(response.headers, "etag", ftp_etag(*size_, time_));
        add_value(response.headers, "last-modified", format_http_date(*time));
    }
    if (response.unread_size) {
        response.unread_size = size_.value_or(*response.unread_size);
    }
    if (request.range) {
        response.status = status::partial;
        add_value(response.headers, "content-range",
                  fmt::format("bytes {}-{}/{}", request.range->begin,
                              request.range->begin + response.body.size() - 1,
                              size_ ? std::to_string(*size_) : "*"));
    }
}

bool FtpReplies::conclude(CURLcode result, const Request& request, Response& response) const {
    const bool is_folder = request.url.ends_with('/');
    const auto says = [&](std::string_view words) {
        return find_nocase(last_, words) != std::string::npos;
    };
    const auto refuse = [&](int64_t code) {
        response = {
            .status = code,
            .refusal = because(code::ftp, fmt::format("the server answered \"{}\"", last_))};
        return true;
    };

    if (result == CURLE_OK || response.truncated) {
        // vsftpd ends the empty listing of a folder that it cannot read with a 226.
        if (is_folder && says("failed")) {
            return refuse(status::forbidden);
        }
        response.status = status::ok;
        if (!is_folder) {
            describe_file(request, response);
        }
        return true;
    }
    // libcurl takes any 421 for a timeout, and some servers refuse the login when they are full.
    if (last_.starts_with("421") ||
        (last_.starts_with("530") && (says("too many") || says("maximum")))) {
        refuse(status::unavailable);
        response.failure = because(code::network, response.refusal->message);
        return true;
    }
    if (result == CURLE_LOGIN_DENIED && last_.starts_with('5')) {
        refuse(status::unauthorized);
        response.failure =
            because(code::ftp, fmt::format("the server refuses the login: \"{}\"", last_));
        return true;
    }
    if (!last_.starts_with('5') || result == CURLE_USE_SSL_FAILED ||
        result == CURLE_OPERATION_TIMEDOUT) {
        return false;
    }
    if (request.list_command == ListCommand::machine && result != CURLE_REMOTE_ACCESS_DENIED) {
        return refuse(status::not_implemented);
    }
    // FTP uses one code both for a missing file and for a forbidden one. Only a missing file may be
    // deleted from the index, so the text of the reply decides.
    const bool gone =
        says("no such") || says("not found") || says("cannot find") ||
        (result == CURLE_REMOTE_FILE_NOT_FOUND && !size_ && !says("denied") && !says("permission"));
    return refuse(gone ? status::not_found : status::forbidden);
}

}  // namespace ds
