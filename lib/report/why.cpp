#include "report/why.hpp"

#include "base/json_writer.hpp"
#include "base/utf8.hpp"
#include "config/sources.hpp"
#include "crawl/start.hpp"
#include "erasure/erasures.hpp"
#include "guard/held_updates.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/vector_log.hpp"
#include "report/why_word.hpp"
#include "scope/litter.hpp"
#include "scope/session_ids.hpp"
#include "url/identity.hpp"
#include "url/wildcard.hpp"

namespace ds {
namespace {

constexpr auto fate_names = names_for<Fate>(
    "never discovered", "out of scope", "denied", "robots", "noindex", "redirected", "duplicate",
    "failed", "indexed", "removed", "listing", "queued", "hidden", "erased");

Fate fate_for(const Reason& reason) {
    const auto among = [&](std::initializer_list<std::string_view> codes) {
        return is_one_of(reason.code, codes);
    };
    if (reason.code == code::scope) {
        return Fate::out_of_scope;
    }
    if (among({code::robots, code::nofollow})) {
        return Fate::robots;
    }
    if (among({code::redirect, code::renamed})) {
        return Fate::redirected;
    }
    if (among({code::http, code::file, code::ftp, code::news, code::not_found, code::damaged})) {
        return Fate::failed;
    }
    if (reason.code == code::noindex) {
        return Fate::noindex;
    }
    if (reason.code == code::listing) {
        return Fate::listing;
    }
    return reason.code == code::unlinked ? Fate::removed : Fate::denied;
}

std::string describe_rights(const Page& page) {
    std::vector<std::string> parts;
    const auto add = [&](const Rights& rights, std::string_view origin) {
        parts.push_back(fmt::format("{}, by {}", rights.describe(), origin));
    };
    if (page.file_rights) {
        add(*page.file_rights, "the permissions of the file and its folders");
    }
    if (!page.fixed_rights.is_public()) {
        add(page.fixed_rights, "an Access line");
    }
    if (!page.given_rights.is_public()) {
        add(page.given_rights, "the \"access\" of its record");
    }
    return join(parts, "; and ");
}

std::string explain_reader(const Page& page, const ReaderIdentity& reader) {
    const Rights refusals = reader.refusals(page.rights());
    const std::string name =
        reader.name.empty() ? "a reader without a name" : "user " + reader.name;
    if (refusals.is_public()) {
        return name + " may see it";
    }
    const bool is_unknown = !reader.name.empty() && !reader.knows_groups;
    return fmt::format("{} may not see it, because it is only for {}{}", name, refusals.describe(),
                       is_unknown ? "; ds could not look up this user's groups" : "");
}

void add_tuning(const Tuning& tuning, Explanation& explanation) {
    for (const Pin& pin : tuning.pins) {
        if (pin.url == explanation.url) {
            explanation.facts.emplace_back("pinned for", pin.words);
        }
    }
    for (const Boost& boost : tuning.boosts) {
        if (matches_wildcard(boost.wildcard, explanation.url)) {
            explanation.facts.emplace_back(
                "boost", fmt::format("{:g}, by the pattern {}", boost.factor, boost.wildcard));
        }
    }
}

// A damaged index must not keep the ledger from being explained.
Tuning stored_tuning(const Store& store) {
    try {
        return index_model(store).value_or(Manifest()).tuning;
    } catch (const Error&) {
        return {};
    }
}

class Explainer {
public:
    Explainer(RunLog& log, const Config& config) : log_(log), config_(config), run_(log.state()) {
        for (const auto& [source, urls] : log.arguments()) {
            for (const std::string& url : urls) {
                add_argument(config_, url);
            }
        }
    }

    Page find(const std::string& argument) {
        Ledger& ledger = log_.ledger();
        if (Page page = ledger.find(argument); page.id != 0) {
            return page;
        }
        const std::string url = argument_url(log_, argument);
        Page page = ledger.find(url);
        const std::string aliased = reverse_aliased(url, config_);
        const std::string rewritten =
            without_session_id(aliased, config_.settings_of(Scope(config_).source_of(aliased)));
        if (page.id == 0 && rewritten != url) {
            add("rewritten",
                "from " + url + ", by a ReverseAlias line or by removing a session id");
            return ledger.find(rewritten);
        }
        return page;
    }

    Explanation explain(const Page& page) {
        result_.url = page.url;
        if (const Erasure* erasure = erasures_.find(page.url)) {
            conclude(Fate::erased,
                     fmt::format("ds-erase keeps it out; \"ds-erase --undo {}\" lets it in again",
                                 shell_word(erasure->url)));
            add("as of", erasure->time);
            add("note", erasure->is_purged
                            ? ""
                            : "the store's files may still hold its text; run ds-erase again");
        } else if (page.id != 0) {
            explain_page(page);
        } else if (const auto absence = log_.absence(page.url)) {
            conclude(fate_for(absence->reason), absence->reason.text());
            add("via", absence->via);
            add("as of", absence->time);
            if (absence->reason.code == code::unlinked && page.url.starts_with(absence->via)) {
                add_nearest_ancestor(page.url);
            }
        } else {
            explain_unknown(page.url);
        }
        return std::move(result_);
    }

private:
    void conclude(Fate fate, std::string cause) {
        result_.fate = fate;
        result_.cause = std::move(cause);
        result_.known = true;
    }

    void add(std::string_view label, std::string text) {
        if (!text.empty()) {
            result_.facts.emplace_back(label, std::move(text));
        }
    }

    void add(std::string_view label, std::optional<Time> time) {
        add(label, time ? format_rfc3339(*time) : "");
    }

    void conclude_on(const Page& page) {
        if (page.is_hidden()) {
            conclude(Fate::hidden, page.failure->text());
            add("failing since", page.failing_since);
            add("kept",
                "its last good copy is stored, and searches will show it when ds can read the URL "
                "again");
            add("note", page.failure_status == status::ok
                            ? "if the page is not a login form, use \"ds-run --force\" to index it"
                            : "");
        } else if (page.failure) {
            conclude(Fate::failed, page.failure->text());
            add("failing since", page.failing_since);
            add("kept", page.has_document() ? "its last good copy is still indexed" : "");
        } else if (!page.duplicate_of.empty()) {
            conclude(Fate::duplicate,
                     fmt::format("it is a duplicate of {}, {}", page.duplicate_of,
                                 page.canonical.empty() ? "which has the same text"
                                                        : "which its canonical link names"));
        } else if (page.has_document()) {
            conclude(Fate::indexed, page.reason ? page.reason->text() : "");
        } else if (page.reason && page.reason->code == code::erased) {
            conclude(Fate::queued, "it is no longer erased, and the next run fetches it again");
        } else if (page.reason) {
            conclude(fate_for(*page.reason), page.reason->text());
            add("failing since", page.failing_since);
        } else if (page.checked) {
            conclude(Fate::removed, "a record deleted it");
        } else if (const Verdict verdict = Scope(config_).judge(page.url);
                   verdict.method == Method::skip && verdict.reason) {
            conclude(Fate::denied, verdict.reason->text());
        } else {
            conclude(Fate::queued, "it was discovered, and has not been fetched yet");
        }
    }

    void explain_page(const Page& page) {
        conclude_on(page);
        const Record record = describe(page);
        add("status", record.status ? std::to_string(*record.status) : "");
        add("type", page.type + (page.charset.empty() ? "" : "; charset=" + page.charset));
        add("indexed", page.indexed);
        add("checked", page.checked);
        add("via", page.via);
        add("depth", page.depth ? std::to_string(*page.depth) : "");
        for (const SourceEntry& source : log_.sources()) {
            add("source", source.id == page.source ? source.name.text : "");
        }
        add("access", describe_rights(page));
        for (const std::string& warning : page.warnings) {
            add("warning", warning);
        }
        add_last_run(page);
    }

    bool was_in_run(const Page& page) {
        const std::vector<SourceEntry> sources = log_.sources();
        const auto source = std::ranges::find(sources, page.source, &SourceEntry::id);
        return page.depth && page.kind != PageKind::part && source != sources.end() &&
               source->standing != Standing::idle;
    }

    void add_last_run(const Page& page) {
        const auto visit = log_.visit(page.id);
        const auto absence = log_.absence(page.url);
        const bool over = run_.phase == Phase::finished;
        if (log_.held(page.id)) {
            const Page next = latest(log_, page);
            add("held back",
                fmt::format("{}; {}", next.reason ? next.reason->text() : "its text has changed",
                            over ? "use \"ds-run --force\" to apply this change"
                                 : "this change takes effect when the run ends"));
        } else if (visit && over &&
                   (visit->outcome == Outcome::queued || visit->outcome == Outcome::lost)) {
            add("lost",
                "its record did not reach ds-index in the last run, so the URL is still due");
        } else if (!visit && absence && absence->run == run_.number) {
            add("held back", absence->reason.text() + "; the next sweep will remove it");
        } else if (over && (!visit || !visit->trail) && was_in_run(page)) {
            add("held back",
                "the last run did not reach it, but kept it because the sweep was skipped or held "
                "back");
        }
    }

    void explain_unknown(const std::string& url) {
        const Scope scope(config_);
        const Verdict verdict = scope.judge(url);
        if (verdict.method == Method::disallow && verdict.reason) {
            conclude(fate_for(*verdict.reason), verdict.reason->text());
            add("note", "ds has also not found any link to this URL");
            return;
        }
        if (const auto litter = traits_of(url).is_file_tree && verdict.source == nullptr
                                    ? litter_refusal(url, 0, config_)
                                    : std::nullopt) {
            return conclude(fate_for(*litter), litter->text());
        }
        result_.cause = "no page, folder or sitemap that ds has read leads to it";
        add("source", verdict.source != nullptr ? verdict.source->name.text : "");
        if (traits_of(url).is_file_tree && contains(url, "/.")) {
            add("note",
                "names that start with a dot are left out unless you set \"HiddenFiles yes\"");
        }
        if (const auto path = file_path(parse_url(url).value_or(Url()))) {
            std::error_code error;
            const bool linked = std::filesystem::canonical(*path, error) != *path && !error;
            add("note", linked ? "its path has a symbolic link; ds follows a symbolic link only if "
                                 "it points to a file within a source"
                               : "");
        }
        add_nearest_ancestor(url);
    }

    // A folder above the URL may be the reason why it is not indexed. A folder that only dropped
    // out of its parent's listing is not the cause, so the search continues upwards.
    void add_nearest_ancestor(std::string url) {
        const size_t shortest = origin_of(url).size() + 1;
        while (url.size() > shortest && url.rfind('/', url.size() - 2) != std::string::npos) {
            url.resize(url.rfind('/', url.size() - 2) + 1);
            const Page page = log_.ledger().find(url);
            const auto absence = page.id == 0 ? log_.absence(url) : std::nullopt;
            const auto reason = absence ? absence->reason : describe(page).reason;
            if (reason && reason->code != code::listing) {
                add("above it", url + ": " + reason->text());
            }
            if (page.id != 0 || (absence && absence->reason.code != code::unlinked)) {
                return;
            }
        }
    }

    RunLog& log_;
    Config config_;
    RunState run_;
    Erasures erasures_ = Erasures::of(log_.ledger().store());
    Explanation result_;
};

}  // namespace

Explanation explain(const Store& store, const Config& config, const std::string& argument,
                    const std::optional<std::string>& word,
                    const std::optional<ReaderIdentity>& reader) {
    Ledger ledger(store.ledger(), Ledger::Access::read);
    RunLog log(ledger);
    Explainer explainer(log, config);
    const Page page = explainer.find(argument);
    Explanation explanation = explainer.explain(page);
    const Tuning tuning = stored_tuning(store);
    add_tuning(tuning, explanation);
    if (const Vectors vectors = Vectors::unpack(VectorLog(ledger).current(page.url));
        vectors.model.dimensions > 0) {
        explanation.facts.emplace_back(
            "vectors", fmt::format("for {}, from {}", counted(vectors.keys.size(), "passage"),
                                   vectors.model.name));
    } else if (!tuning.embed.url.empty() && page.is_indexed()) {
        explanation.facts.emplace_back(
            "vectors", "none yet, so only its words find it; the next run adds them");
    }
    if (reader && page.has_document()) {
        explanation.facts.emplace_back("reader", explain_reader(page, *reader));
    }
    if (word) {
        explanation.facts.emplace_back("word", explain_word(ledger, store, config, page, *word));
    }
    return explanation;
}

std::string as_text(const Explanation& explanation) {
    std::string text =
        printable(explanation.url) + "\n  " + std::string(fate_names[explanation.fate]);
    if (const std::string_view cause = explanation.cause; !cause.empty()) {
        const std::string_view repeated = "out of scope: ";
        text += ": " + printable(cause.substr(cause.starts_with(repeated) ? repeated.size() : 0));
    }
    for (const auto& [label, fact] : explanation.facts) {
        text += fmt::format("\n  {:14} {}", label, printable(fact));
    }
    return text;
}

std::string as_json(const Explanation& explanation) {
    Fields facts;
    for (auto [label, fact] : explanation.facts) {
        std::ranges::replace(label, ' ', '_');
        add_value(facts, label, valid_utf8(fact));
    }
    std::string text;
    JsonWriter json(text);
    json.begin_object().member("url", valid_utf8(explanation.url));
    json.member("fate", fate_names[explanation.fate])
        .optional("cause", valid_utf8(explanation.cause));
    for (const Field& fact : facts) {
        json.member(fact.name, join(fact.values, "; "));
    }
    json.end_object();
    return text;
}

}  // namespace ds
