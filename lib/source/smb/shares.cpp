#include "source/smb/shares.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "response/media_type.hpp"
#include "response/response.hpp"
#include "response/unread.hpp"
#include "scope/litter.hpp"
#include "source/file/folder.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// libsmbclient decodes the path, and an escaped separator could then lead out of the source.
bool names_share_file(std::string_view url) {
    return !share_of(url).empty() && !contains(url, "%2F") && !contains(url, "%5C") &&
           !contains(url, "%00");
}

std::string share_rights_mark(const std::optional<Gates>& gates) {
    return fmt::format("{}{:x}", before_rights_mark,
                       gates ? hash64(Rights(*gates).text()) : random_id());
}

void add_share_rights(Record& record, const std::optional<Gates>& gates) {
    record.file_access = gates.value_or(Gates(1));
    std::ranges::copy(*record.file_access, std::back_inserter(record.access));
    record.etag += record.etag.empty() ? "" : share_rights_mark(gates);
}

// A change of rights leaves no trace in a listing, so the rights of each file are asked for.
bool list_share_folder(Record& record, const std::string& url, const SmbConnection& connection,
                       ShareRights* rights, bool hidden_files, const Listing::Emit& emit) {
    const auto entries = connection.list(url);
    if (!entries) {
        return false;
    }
    Listing listing(record, emit);
    for (const SmbEntry& entry : *entries) {
        if (entry.name.starts_with('.') && !hidden_files) {
            continue;
        }
        const std::string segment = percent_encoded(entry.name, file_name_set);
        if (S_ISDIR(entry.facts.st_mode)) {
            listing.add({.url = segment + '/'});
        } else {
            listing.add(
                {.url = segment,
                 .etag = file_etag(entry.facts) +
                         (rights != nullptr ? share_rights_mark(rights->of(url + segment)) : "")});
        }
    }
    listing.finish();
    return true;
}

bool read_share_file(Record& record, const std::string& url, size_t size,
                     const SmbConnection& connection, const Config& config,
                     const SourceSettings& settings, bool may_leave) {
    std::string bytes;
    bool is_left = false;
    if (!connection.read(url, [&](std::string_view piece) {
            is_left = bytes.empty() && may_leave && size > piece.size() &&
                      stays_unread(record.url, {}, piece, config, settings);
            return (bytes += piece).size() <= config.max_doc_size && !is_left;
        })) {
        return false;
    }

    record.status = status::ok;
    if (is_left) {
        add_unread_body(record, std::move(bytes), size);
    } else {
        const bool truncated = bytes.size() > config.max_doc_size;
        bytes.resize(std::min(bytes.size(), config.max_doc_size));
        add_body(record, std::move(bytes), truncated);
    }
    assign_type(record, {}, config, settings);
    return true;
}

}  // namespace

std::string share_path(std::string_view url) {
    const Url parts = parse_url(url).value_or(Url());
    return valid_utf8(R"(\\)" + parts.host.value_or("") +
                      replaced(percent_decoded(parts.path), "/", "\\"));
}

Shares::Visitor& Shares::visitor_for(std::string_view url, const Source* source,
                                     const Scope& scope) {
    const SourceSettings& settings = scope.config().settings_of(source);
    const bool is_own = source != nullptr ? is_own_origin(*source, url) : scope.is_open();
    std::unique_ptr<Visitor>& visitor = visitors_[{&settings, is_own}];
    if (!visitor) {
        visitor.reset(
            new Visitor{{is_own ? &settings.credentials : nullptr, settings.read_timeout}});
    }
    return *visitor;
}

// A share that is down or gone gives the same errors as a file that was deleted, so the share
// itself is asked first. Returns false, with the record given up, if it does not answer.
bool Shares::reach(Visitor& visitor, const Route& route, Record& record) {
    const std::string share = share_of(route.url);
    if (!visitor.reached.contains(share) && !visitor.failures.contains(share)) {
        const bool answers = visitor.connection.facts(share).has_value();
        const int error = errno;
        if (answers) {
            visitor.reached.insert(share);
        } else if (error == EACCES || error == EPERM) {
            visitor.failures[share] = {
                status::unauthorized,
                because(code::login, fmt::format("{} refuses the login; check AuthNTLM, or the "
                                                 "Kerberos ticket for AuthNegotiate",
                                                 share_path(share)))};
        } else {
            visitor.failures[share] = {
                status::unavailable,
                because(code::network,
                        fmt::format("the share {} cannot be reached: {}", share_path(share),
                                    error == ENOENT ? "the server has no share of that name"
                                                    : describe_errno(error)))};
        }
    }

    const auto failure = visitor.failures.find(share);
    if (failure != visitor.failures.end()) {
        record.status = failure->second.first;
        record.give_up(Op::keep, failure->second.second);
    }
    return failure == visitor.failures.end();
}

void Shares::refuse(Visitor& visitor, const Route& route, Record& record) {
    const int error = errno;
    record.etag.clear();
    visitor.reached.erase(share_of(route.url));
    if (!reach(visitor, route, record)) {
        return;
    }
    const bool is_gone = error == ENOENT || error == ENOTDIR;
    const bool is_denied = error == EACCES || error == EPERM;
    record.status = is_gone     ? status::not_found
                    : is_denied ? status::forbidden
                                : status::unavailable;
    record.give_up(is_gone ? Op::remove : Op::keep,
                   because(code::file, error == EBUSY ? "another program has locked it"
                                                      : describe_errno(error)));
}

void Shares::fetch(Record& record, const Clearance& clearance, const Scope& scope,
                   bool leaves_unread, const Listing::Emit& emit) {
    const auto& [verdict, route] = clearance;
    record.fetched = now();
    if (!names_share_file(route.url)) {
        record.status = status::not_found;
        return record.give_up(
            Op::remove,
            because(code::file, "it names nothing on a share; write smb://server/share/"));
    }
    const Config& config = scope.config();
    const SourceSettings& settings = config.settings_of(verdict.source);
    Visitor& visitor = visitor_for(record.url, verdict.source, scope);
    if (!reach(visitor, route, record)) {
        return;
    }

    ShareRights* rights = settings.access.takes_files ? &visitor.rights : nullptr;
    bool is_read = true;
    if (route.url.ends_with('/')) {
        is_read = list_share_folder(record, route.url, visitor.connection, rights,
                                    settings.hidden_files, emit);
    } else if (const auto facts = visitor.connection.facts(route.url); !facts) {
        is_read = false;
    } else if (S_ISDIR(facts->st_mode)) {
        record.status = status::moved;
        return add_redirect(record, record.url + '/');
    } else if (const std::string known = std::exchange(record.etag, file_etag(*facts));
               without_rights_mark(known) == record.etag) {
        record.status = status::not_modified;
        record.op = Op::keep;
    } else {
        const auto size = static_cast<size_t>(facts->st_size);
        record.modified = from_unix(facts->st_mtim.tv_sec);
        is_read = read_share_file(
            record, route.url, size, visitor.connection, config, settings,
            verdict.tags == Tags::no && (leaves_unread || size > config.max_doc_size));
        reduce_to_check(record, verdict);
    }

    if (!is_read) {
        refuse(visitor, route, record);
    }
    if (rights != nullptr && (is_read || record.status == status::forbidden)) {
        add_share_rights(record, rights->of(route.url));
        if (record.depth == 0 && !has_usual_port(route.url)) {
            record.warnings.emplace_back(
                "libsmbclient reads permissions only from port 445, so \"Access files\" shows this "
                "share to nobody; name the readers instead, as in \"Access group:staff\"");
        }
    } else if (is_read && record.depth == 0 && !settings.access.is_stated) {
        record.warnings.emplace_back(
            "searches show the files of this share to everyone; before the source, write \"Access "
            "files\" to obey "
            "their permissions, or \"Access everyone\" to ignore them");
    }
}

bool Shares::walk(const std::string& folder, const Scope& scope, const Listing::Emit& emit) {
    bool whole = true;
    for (std::deque<std::string> folders{folder}; !folders.empty(); folders.pop_front()) {
        Record record{.url = folders.front()};
        if (const auto clearance = clear_for_fetch(record, scope)) {
            fetch(record, *clearance, scope, true, emit);
        }
        if (!record.links && (record.op == Op::keep || record.url == folder)) {
            log_error(fmt::format("cannot read {}: {}", record.url,
                                  record.reason.value_or(Reason()).text()));
            emit({.url = record.url, .op = Op::keep, .reason = record.reason});
            whole = false;
        }
        for (const Link& entry : record.links.value_or(std::vector<Link>())) {
            const auto depth = std::ranges::count(entry.url.substr(folder.size()), '/');
            if (const auto litter = litter_refusal(entry.url, folder.size(), scope.config())) {
                note("{}: {}", entry.url, litter->text());
            } else if (entry.url.ends_with('/')) {
                folders.push_back(entry.url);
            } else {
                emit(
                    {.url = entry.url, .folders = depth > 0 ? std::optional(depth) : std::nullopt});
            }
        }
    }
    return whole;
}

std::optional<Shares::Copy> Shares::copy(const std::string& url, const Scope& scope,
                                         bool with_rights) {
    const Source* source = scope.source_of(url);
    Visitor& visitor = visitor_for(url, source, scope);
    const auto facts = names_share_file(url) && (source != nullptr || scope.is_open())
                           ? visitor.connection.facts(url)
                           : std::nullopt;
    const auto rights = !facts ? std::nullopt : with_rights ? visitor.rights.of(url) : Gates();
    if (!rights) {
        return std::nullopt;
    }

    Copy copy{nameless_file(), file_etag(*facts), *rights};
    bool is_written = true;
    const bool is_read = visitor.connection.read(url, [&](std::string_view piece) {
        return is_written = write_all(copy.file.get(), piece);
    });
    return is_read && is_written ? std::optional(std::move(copy)) : std::nullopt;
}

}  // namespace ds
