#include "source/news/news.hpp"

#include "base/hash.hpp"
#include "media/media_types.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr int list_follows = 215;
constexpr int group_selected = 211;
constexpr int article_follows = 220;
constexpr int article_exists = 223;
constexpr int overview_follows = 224;
constexpr int no_such_group = 411;
constexpr int no_such_command = 500;

constexpr size_t longest_news_name = 490;
// Some servers refuse a longer overview. DocTimeOut applies to each overview separately.
constexpr uint64_t articles_at_once = 50'000;
constexpr uint64_t most_overviews = 10'000;
constexpr size_t most_articles = 2'000'000;

bool is_absent(const NewsReply& reply) {
    constexpr std::array codes{no_such_group, 420, 423, 430};
    return std::ranges::count(codes, reply.code) > 0;
}

// Whether the name is safe to send as one word of a command.
bool is_news_name(std::string_view name) {
    return !name.empty() && name.size() <= longest_news_name && !name.starts_with('.') &&
           std::ranges::none_of(name, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
}

std::string_view bare_id(std::string_view id) {
    id = trim(id);
    return id.starts_with('<') && id.ends_with('>') ? id.substr(1, id.size() - 2) : id;
}

// The validator is the message id. An article never changes, but a server that is reset gives its
// number to another article.
std::string article_etag(std::string_view id) {
    return fmt::format("{:016x}", hash64(bare_id(id)));
}

Response not_found(std::string_view message) {
    return {.status = status::not_found, .refusal = because(code::news, message)};
}

Response moved_to(const std::string& relative) {
    return {status::moved, {{"location", {relative}}}};
}

class NewsFetch {
public:
    NewsFetch(const Request& request, Nntp& server)
        : request_(request), server_(server), by_number_(scheme_of(request.url) == Scheme::nntp) {}

    Response get() {
        const std::string_view path =
            std::string_view(request_.url).substr(origin_of(request_.url).size());
        const std::vector<std::string_view> segments = split(path, "/");
        std::vector<std::string> names(segments.size());
        std::ranges::transform(segments, names.begin(), percent_decoded);
        const bool numbered = by_number_ && names.size() == 2 && to_number<uint64_t>(names[1]);
        if ((names.size() > 1 && !numbered) || !std::ranges::all_of(names, is_news_name)) {
            return not_found("it names neither a group nor an article");
        }
        const bool is_group = names.size() == 1 && !contains(names[0], "@");
        if (!names.empty() && path.ends_with('/') != (is_group && by_number_)) {
            return moved_to(fmt::format("{}/{}{}", path.ends_with('/') ? ".." : ".",
                                        segments.back(), path.ends_with('/') ? "" : "/"));
        }

        server_.begin();
        if (names.empty()) {
            return groups();
        }
        if (!is_group && !numbered) {
            return article(fmt::format("<{}>", bare_id(names[0])));
        }
        const NewsReply group = server_.ask("GROUP " + names[0]);
        if (group.code != group_selected) {
            return absent(group);
        }
        return is_group ? articles(group) : article(names[1]);
    }

private:
    Response absent(const NewsReply& reply) {
        if (!is_absent(reply)) {
            server_.give_up(reply);
        }
        return not_found(fmt::format("the server answered \"{}\"", reply.line));
    }

    void add_entry(std::string_view name, std::string_view ending, std::string etag) {
        if (entries_.size() == most_articles) {
            server_.give_up({.line = fmt::format("with more than {} entries", most_articles)});
        }
        if (is_news_name(name)) {
            entries_.push_back({.url = percent_encoded(name, file_name_set) + std::string(ending),
                                .etag = std::move(etag)});
        }
    }

    Response groups() {
        if (const NewsReply reply = server_.ask("LIST"); reply.code != list_follows) {
            server_.give_up(reply);
        }
        server_.read_block([&](std::string_view line) {
            add_entry(line.substr(0, line.find_first_of(" \t")), by_number_ ? "/" : "", "");
            return true;
        });
        return {.status = status::ok, .entries = std::move(entries_)};
    }

    // The columns are the number, subject, sender, date and id. Any of them may be empty.
    void add_overview(std::string_view line) {
        std::string_view rest = line;
        for (int column = 0; column < 4; ++column) {
            rest = cut(rest, '\t').second;
        }
        const std::string_view id = bare_id(cut(rest, '\t').first);
        if (by_number_ || contains(id, "@")) {
            add_entry(by_number_ ? trim(cut(line, '\t').first) : id, "", article_etag(id));
        }
    }

    // The reply is "211 count first last name".
    Response articles(const NewsReply& group) {
        std::vector<std::string_view> words = split(group.line, " ");
        words.resize(4);
        const auto first = to_number<uint64_t>(words[2]);
        const auto last = to_number<uint64_t>(words[3]);
        if (!first || !last || *last > INT64_MAX) {
            server_.give_up(group);
        }

        const uint64_t step = std::max(articles_at_once, *last / most_overviews);
        for (uint64_t from = *first; words[1] != "0" && from <= *last; from += step) {
            const std::string range = fmt::format("{}-{}", from, std::min(*last, from + step - 1));
            server_.begin();
            NewsReply reply = server_.ask("XOVER " + range);
            reply = reply.code == no_such_command ? server_.ask("OVER " + range) : reply;
            if (reply.code == overview_follows) {
                server_.read_block([&](std::string_view line) {
                    add_overview(line);
                    return true;
                });
            } else if (!is_absent(reply)) {
                server_.give_up(reply);
            }
        }
        return {.status = status::ok, .entries = std::move(entries_)};
    }

    // The reply is "220 number <id>".
    Response article(const std::string& which) {
        const auto etag_in = [&](const NewsReply& reply) {
            const std::vector<std::string_view> words = split(reply.line, " ");
            return article_etag(which.starts_with('<') || words.size() < 3 ? which : words[2]);
        };
        if (!request_.etag.empty() || request_.head) {
            const NewsReply reply = server_.ask("STAT " + which);
            if (reply.code != article_exists) {
                return absent(reply);
            }
            if (request_.head || etag_in(reply) == request_.etag) {
                return {.status = request_.head ? status::ok : status::not_modified};
            }
        }

        const NewsReply reply = server_.ask("ARTICLE " + which);
        if (reply.code != article_follows) {
            return absent(reply);
        }
        Response response{
            status::ok,
            {{"content-type", {std::string(media::message)}}, {"etag", {etag_in(reply)}}}};
        server_.read_block([&](std::string_view line) {
            response.body.append(line).push_back('\n');
            response.truncated = response.body.size() > request_.limit;
            return !response.truncated;
        });
        response.body.resize(std::min(response.body.size(), request_.limit));
        return response;
    }

    const Request& request_;
    Nntp& server_;
    bool by_number_;
    std::vector<Link> entries_;
};

}  // namespace

Response fetch_news(const Request& request, Nntp& server) {
    try {
        return NewsFetch(request, server).get();
    } catch (NewsFailure& failure) {
        return std::move(failure.response);
    }
}

}  // namespace ds
