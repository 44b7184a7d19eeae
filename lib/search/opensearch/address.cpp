#include "search/opensearch/address.hpp"

#include "base/strings.hpp"
#include "config/duration.hpp"
#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr size_t most_shards = 1024;

std::string quote_reference(std::string_view value) {
    return percent_encoded(value, EncodeSet("%@&?"));
}

std::string node_url(std::string_view node, bool secure, const Location& where) {
    const bool has_port = contains(node.substr(node.rfind(']') + 1), ":");
    std::string text =
        fmt::format("{}://{}{}", secure ? "https" : "http", node, has_port ? "" : ":9200");
    if (!parse_url(text)) {
        where.reject(
            "a node is written HOST or HOST:PORT, and the login USER:PASSWORD@ before them");
    }
    return text;
}

void read_option(std::string_view option, const Secret& place, ClusterAddress& address) {
    const std::string name = lowered(cut(option, '=').first);
    const std::string value = percent_decoded(cut(option, '=').second);
    const size_t number = to_number<size_t>(value).value_or(most_shards + 1);
    const Seconds duration = parse_duration(value).value_or(Seconds(0));
    if (name == "ca" && !value.empty()) {
        address.ca_file = place.folder / value;
    } else if (name == "shards" && number > 0 && number <= most_shards) {
        address.shards = number;
    } else if (name == "replicas" && number <= most_shards) {
        address.replicas = number;
    } else if (name == "timeout" && duration > Seconds(0)) {
        address.timeout = duration;
    } else {
        place.where.reject(
            "the options of a cluster are ca=FILE, shards=N, replicas=N and timeout=TIME, not "
            "\"{}\"",
            option);
    }
}

}  // namespace

ClusterAddress parse_cluster_address(const IndexAddress& address) {
    const Location& where = address.place.where;
    const std::string text = address.place.reveal(quote_reference);
    std::string_view rest = std::string_view(text).substr(text.find("://") + 3);

    ClusterAddress result{.name = IndexAddress{address.place, lowered(address.suffix)}.name()};
    if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
        const auto [user, password] = cut(rest.substr(0, at), ':');
        result.user = percent_decoded(user);
        result.password = percent_decoded(password);
        rest.remove_prefix(at + 1);
    }
    const auto [place, options] = cut(rest, '?');
    const auto [nodes, index] = cut(place, '/');
    for (const std::string_view node : split(nodes, ",")) {
        result.nodes.push_back(node_url(node, starts_with_nocase(text, "opensearch+"), where));
    }

    result.index = index.substr(0, index.find_last_not_of('/') + 1);
    const auto is_allowed = [](char c) {
        return (is_alnum(c) && !is_upper(c)) || contains("-_.", {&c, 1});
    };
    if (result.nodes.empty() || result.index.empty() || !is_alnum(result.index.front()) ||
        !std::ranges::all_of(result.index, is_allowed)) {
        where.reject(
            "a cluster is written opensearch://HOST:PORT/INDEX, with small letters, digits and -_. "
            "in the index's name");
    }
    result.index += percent_encoded(lowered(address.suffix), userinfo_set);
    result.domain = cut(address.suffix, '-').second;
    for (const std::string_view option : split(options, "&")) {
        read_option(option, address.place, result);
    }
    return result;
}

}  // namespace ds
