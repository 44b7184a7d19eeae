#include "archie/find.hpp"

#include <tuple>

#include "archie/key_scan.hpp"
#include "base/deadline.hpp"
#include "base/error.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "config/pattern.hpp"
#include "index/format/checked_file.hpp"
#include "index/format/lost_pages.hpp"
#include "ledger/rights_log.hpp"
#include "ledger/run_log.hpp"
#include "scope/scope.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr auto name_order_names =
    names_for<NameOrder>("none", "filename", "hostname", "size", "time");

std::vector<std::string> keys_in(std::string_view list) {
    std::vector<std::string> keys;
    std::ranges::transform(split(list, ":,"), std::back_inserter(keys),
                           [](std::string_view item) { return name_key(trim(item)); });
    return keys;
}

bool is_in_domain(const FtpSite& site, std::span<const std::string> domains) {
    const std::string host = "." + parse_url(site.root).value_or(Url()).host.value_or("");
    return domains.empty() || std::ranges::any_of(domains, [&](const std::string& domain) {
               return host.ends_with(domain.starts_with('.') ? domain : "." + domain);
           });
}

bool is_in_path(const NameHit& hit, const NameSearch& search) {
    if (!search.folder_end.empty() && !name_key(percent_decoded(hit.site->root) + hit.folder)
                                           .ends_with(name_key(search.folder_end))) {
        return false;
    }
    const std::vector<std::string>& paths = search.paths;
    const std::string location = paths.empty() ? "" : name_key(hit.location() + "/");
    return paths.empty() || std::ranges::any_of(paths, [&](const std::string& part) {
               return contains(location, part);
           });
}

// Sorting by size puts the largest first, and sorting by time puts the newest first.
bool comes_first(const NameHit& a, const NameHit& b, NameOrder order) {
    switch (order) {
    case NameOrder::filename:
        return a.name < b.name;
    case NameOrder::hostname:
        return a.site->host < b.site->host;
    case NameOrder::size:
        return a.size > b.size;
    default:
        return a.time > b.time;
    }
}

class NameMatcher {
public:
    NameMatcher(const NameSearch& search, NameMatch match)
        : pattern_(search.pattern),
          key_(name_key(pattern_)),
          match_(search.is_wildcard ? NameMatch::regex : match) {
        if (search.is_wildcard) {
            const std::vector<std::string_view> pieces = split(key_, "*?");
            sought_ = pieces.empty() ? "" : std::ranges::max(pieces, {}, &std::string_view::size);
            regex_.emplace(pattern_, PatternOptions{Syntax::wildcard, match != NameMatch::subcase},
                           Location{"the pattern"});
        } else if (match == NameMatch::regex) {
            regex_.emplace(pattern_, PatternOptions{Syntax::regex, false}, Location{"the pattern"});
        } else {
            sought_ = match == NameMatch::exact ? '\n' + key_ + '\n' : key_;
        }
    }

    // Calls `visit` with the number and the key of each entry that may match, until `visit` returns
    // false. In `keys`, there is a newline before and after each key.
    template <class Visit>
    void each_candidate(std::string_view keys, Visit visit) const {
        const size_t lead = match_ == NameMatch::exact ? 1 : 0;
        size_t number = 0;
        for (size_t at = 1; at < keys.size(); ++number) {
            const KeyScan scan = scan_keys(keys, sought_, at - lead);
            const size_t found = scan.found + lead;
            if (found >= keys.size()) {
                return;
            }
            const size_t begin = keys.rfind('\n', found - 1) + 1;
            const size_t end = find_any<'\n'>(keys, found);
            number += scan.newlines;
            if (!visit(number, keys.substr(begin, end - begin))) {
                return;
            }
            at = end + 1;
        }
    }

    bool needs_only_key() const { return match_ == NameMatch::sub && !contains(key_, "\n"); }

    bool matches(std::string_view name, std::string_view key) const {
        if (regex_) {
            return regex_->matches(name);
        }
        return match_ == NameMatch::exact ? name == pattern_
               : match_ == NameMatch::sub ? contains(key, key_)
                                          : contains(name, pattern_);
    }

private:
    std::string pattern_;
    std::string key_;
    NameMatch match_;
    std::string sought_;
    std::optional<Pattern> regex_;
};

}  // namespace

void NameSearch::set(std::string_view variable, std::string_view value) {
    const auto number = [&] {
        const auto given = to_number<size_t>(value);
        if (!given) {
            fail("{} must be a whole number", variable);
        }
        return *given;
    };
    if (variable == "search") {
        const auto named = name_match_names.find(value);
        if (!named) {
            fail(
                "the type of search is sub, subcase, exact, regex, exact_sub, exact_subcase or "
                "exact_regex");
        }
        match = *named;
    } else if (variable == "sortby") {
        reversed = starts_with_nocase(value, "r");
        const auto named = name_order_names.find(value.substr(reversed ? 1 : 0));
        if (!named) {
            fail(
                "the order is none, filename, hostname, size or time, with r before it to reverse "
                "it");
        }
        order = *named;
    } else if (variable == "match_domain" || variable == "match_path") {
        (variable == "match_domain" ? domains : paths) = keys_in(value);
    } else if (is_one_of(variable, {"maxhits", "maxmatch", "maxhitspm"})) {
        (variable == "maxhits"    ? most_hits
         : variable == "maxmatch" ? most_names
                                  : most_hits_a_name) = number();
    } else {
        fail("there is no such variable");
    }
}

void NameSearch::check() const {
    if (pattern.empty() || pattern.size() > longest_pattern) {
        fail("a pattern must have from 1 to {} bytes", longest_pattern);
    }
    NameMatcher(*this, match == NameMatch::exact_regex ? NameMatch::regex : match);
}

std::string NameHit::url() const {
    return site->root + percent_encoded(folder + name, ftp_path_set) +
           (kind == ListedFile::Kind::folder ? "/" : "");
}

std::string NameHit::location() const {
    std::string path =
        percent_decoded(std::string_view(site->root).substr(origin_of(site->root).size())) + folder;
    path.resize(std::max<size_t>(path.size() - 1, 1));
    return path;
}

NameFinder::NameFinder(const Store& store) : lost_pages_before_(lost_pages()) {
    if (std::filesystem::exists(store.ledger())) {
        ledger_.emplace(store.ledger(), Ledger::Access::read);
        survive_lost_pages();
        ledger_->expect_scan();
        ledger_->begin_reading();
        sites_ = SiteLog(*ledger_).sites();
    }
}

NameFinder::NameFinder(const Store& store, const ReaderIdentity& reader) : NameFinder(store) {
    if (sites_.empty()) {
        return;
    }
    const StringMap<StoredRule> rules = RightsLog(*ledger_).rules();
    const auto is_closed = [&](const std::string& name) {
        const auto found = rules.find(name);
        return found != rules.end() && !reader.may_read(found->second.rule.fixed.text());
    };
    std::erase_if(sites_, [&](const FtpSite& site) { return is_closed(site.root); });
    for (const SourceEntry& source : RunLog(*ledger_).sources()) {
        if (is_closed(source.name.text) && protocol_of(source.name.subject) == Protocol::ftp) {
            closed_.emplace_back(cut(source.name.subject, '*').first);
        }
    }
    ledger_->each_page_from("ftp", Ledger::Direction::up, [&](const Page& first) {
        reader_ = protocol_of(first.url) == Protocol::ftp ? std::optional(reader) : std::nullopt;
        return false;
    });
}

// A site's files may be crawled too, and then their names have the rights of the documents.
bool NameFinder::is_hidden(const NameHit& hit) {
    if (closed_.empty() && !reader_) {
        return false;
    }
    const std::string url = identity_of(hit.url());
    return std::ranges::any_of(closed_,
                               [&](const std::string& start) { return url.starts_with(start); }) ||
           (reader_ && !reader_->may_read(ledger_->find(url).rights().text()));
}

size_t NameFinder::each_match(const NameSearch& search, NameMatch match,
                              const std::function<bool(const NameHit&)>& take) {
    const NameMatcher matcher(search, match);
    const bool keys_tell = matcher.needs_only_key() && search.paths.empty() &&
                           search.folder_end.empty() && closed_.empty() && !reader_;
    bool going = true;
    bool taking = true;
    size_t further = 0;
    NameHit hit{};  // reused, so that its strings keep their memory
    const auto offer = [&](const FtpSite& site, const SiteEntry& entry) {
        hit.site = &site;
        hit.folder = entry.folder;
        hit.name = entry.file.name;
        hit.mode = entry.file.mode;
        std::tie(hit.kind, hit.size, hit.time) =
            std::tie(entry.file.kind, *entry.file.size, *entry.file.time);
        if (is_in_path(hit, search) && !is_hidden(hit)) {
            further += static_cast<size_t>(!taking);
            taking = taking && take(hit);
            going = taking || search.counts_all;
        }
    };
    for (const FtpSite& site : sites_) {
        if (!going || !is_in_domain(site, search.domains)) {
            continue;
        }
        SiteLog log(*ledger_);
        log.each_block(site.listing, [&](int64_t block, std::string_view keys) {
            count_work(keys.size());

            std::optional<EntryReader> reader;
            matcher.each_candidate(keys, [&](size_t number, std::string_view key) {
                // A regular expression may take one step for each pair of a pattern byte and a key
                // byte.
                count_work(search.pattern.size() * key.size());
                if (!taking && keys_tell) {
                    ++further;
                    return true;
                }
                if (!reader) {
                    reader.emplace(log.details(block));
                }
                if (const SiteEntry& entry = reader->read(number, key);
                    matcher.matches(entry.file.name, key)) {
                    offer(site, entry);
                }
                return going;
            });
            return going;
        });
    }
    if (ledger_ && lost_pages() != lost_pages_before_) {
        throw Overwritten(ledger_->store().ledger());
    }
    return further;
}

void sort_hits(std::vector<NameHit>& hits, const NameSearch& search) {
    if (search.order != NameOrder::none) {
        std::ranges::stable_sort(hits, [&](const NameHit& a, const NameHit& b) {
            return search.reversed ? comes_first(b, a, search.order)
                                   : comes_first(a, b, search.order);
        });
    }
}

size_t NameFinder::find_by(const NameSearch& search, NameMatch match,
                           const std::function<void(const NameHit&)>& visit) {
    const size_t most = search.most_hits == 0 ? SIZE_MAX : search.most_hits;
    StringMap<size_t> names;
    const auto is_surplus = [&](const std::string& name) {
        if (search.most_names != 0 && names.size() == search.most_names && !names.contains(name)) {
            return true;
        }
        return (search.most_names != 0 || search.most_hits_a_name != 0) &&
               ++names[name] > search.most_hits_a_name && search.most_hits_a_name != 0;
    };
    std::vector<NameHit> kept;
    const auto keep_best = [&] {
        sort_hits(kept, search);
        kept.resize(std::min(kept.size(), most));
    };

    size_t count = 0;
    const size_t further = each_match(search, match, [&](const NameHit& hit) {
        if (is_surplus(hit.name)) {
            return true;
        }
        ++count;
        if (search.order == NameOrder::none) {
            visit(hit);
            return count < most;
        }
        kept.push_back(hit);
        if (kept.size() / 4 > most) {
            keep_best();
        }
        return true;
    });
    keep_best();
    std::ranges::for_each(kept, std::cref(visit));
    return search.counts_all ? count + further : std::min(count, most);
}

size_t NameFinder::find(const NameSearch& search,
                        const std::function<void(const NameHit&)>& visit) {
    search.check();
    if (search.match < NameMatch::exact_sub) {
        return find_by(search, search.match, visit);
    }
    const size_t exact = find_by(search, NameMatch::exact, visit);
    return exact > 0
               ? exact
               : find_by(search,
                         *name_match_names.find(cut(name_match_names[search.match], '_').second),
                         visit);
}

}  // namespace ds
