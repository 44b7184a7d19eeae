#include "config/tuning_lines.hpp"

#include "text/words.hpp"
#include "url/url.hpp"
#include "url/wildcard.hpp"

namespace ds {
namespace {

double read_factor(Arguments& a, double least, double most) {
    const std::string word = a.word();
    const double number = to_number<double>(word).value_or(-1);
    if (const bool is_in_range = number >= least && number <= most; !is_in_range) {
        a.reject(fmt::format("\"{}\" is not a number from {:g} to {:g}, such as 0.5 or 2", word,
                             least, most));
    }
    return number;
}

std::string read_typed_url(Arguments& a) {
    const std::string text = a.word();
    try {
        return typed_url(text, a.folder());
    } catch (const Error& error) {
        a.reject(error.what());
    }
}

}  // namespace

void read_pin(Arguments& a, Config& config) {
    Pin pin{a.word()};
    while (a.left() > 1) {
        pin.words += ' ' + a.word();
    }
    pin.url = read_typed_url(a);
    if (!WordScanner(pin.words).next()) {
        a.reject("a pin needs at least one word before its URL");
    }
    config.tuning.pins.push_back(std::move(pin));
}

void read_boost(Arguments& a, Config& config) {
    const double factor = read_factor(a, Boost::lowest, Boost::highest);
    do {
        const std::string url = read_typed_url(a);
        config.tuning.boosts.push_back({factor, url.ends_with('/') ? url + '*' : url});
    } while (a.left() > 0);
}

void read_weight(Arguments& a, Config& config) {
    constexpr double highest_weight = 100;
    const std::string section = lowered(a.word());
    if (trim(section).empty() || section.find_first_of("=,") != section.npos) {
        a.reject("write the name of a section and then a number, as in \"Weight title 4\"");
    }
    std::string& weights = config.tuning.weights;
    weights += fmt::format("{}{}={}", weights.empty() ? "" : ",", section,
                           read_factor(a, 0, highest_weight));
}

// People give the server, its API or the route itself.
void read_embed(Arguments& a, Config& config) {
    std::optional<Url> url = parse_url(a.word());
    if (!url || !traits_of(url->text()).is_web_site) {
        a.reject("the first argument must be the server's address, such as http://127.0.0.1:8081");
    }
    if (!url->user.empty() || !url->password.empty()) {
        a.reject("the address is kept with the index, so it cannot hold a login; use EmbedKey");
    }
    url->path.resize(url->path.find_last_not_of('/') + 1);
    if (!url->path.ends_with("/embeddings")) {
        url->path += url->path.ends_with("/v1") ? "/embeddings" : "/v1/embeddings";
    }
    config.tuning.embed.url = url->text();
    config.tuning.embed.model = a.word();
}

void read_embed_key(Arguments& a, Config& config) {
    config.embed_key = a.secret();
    if (config.embed_key &&
        !(config.embed_key->text.starts_with("${") && config.embed_key->text.ends_with('}'))) {
        a.reject("do not write the key itself here, but ${env:NAME} or ${file:PATH}");
    }
}

// A prefix such as "query:" is meant to be followed by a space.
void read_embed_prefix(Arguments& a, Config& config) {
    const auto spaced = [](std::string text) {
        return text.empty() || is_space(text.back()) ? text : text + ' ';
    };
    config.tuning.embed.query_prefix = spaced(a.word());
    config.tuning.embed.document_prefix = a.left() > 0 ? spaced(a.word()) : "";
}

}  // namespace ds
