#include "embed/client.hpp"

#include <cmath>
#include <numeric>

#include "base/json_writer.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "record/json_value.hpp"
#include "record/record.hpp"

namespace ds {
namespace {

constexpr size_t longest_answer = size_t{64} << 20;
constexpr size_t longest_complaint = 300;
constexpr long connect_milliseconds = 10'000;

size_t take_answer(const char* bytes, size_t /*one*/, size_t size, std::string* answer) {
    answer->append(bytes, size);
    return answer->size() > longest_answer ? 0 : size;
}

UnitVector unit_vector(const JsonValue& numbers) {
    std::vector<double> values;
    std::ranges::transform(numbers.items(), std::back_inserter(values), &JsonValue::number);
    const double length =
        std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
    if (!std::isnormal(length) || values.size() > most_dimensions) {
        fail("a vector is empty, has no direction or has more than {} numbers", most_dimensions);
    }
    UnitVector vector(values.size());
    std::ranges::transform(values, vector.begin(),
                           [&](double value) { return static_cast<float>(value / length); });
    return vector;
}

}  // namespace

EmbedFailure::EmbedFailure(const std::string& message, long http_status,
                           std::optional<Seconds> wait)
    : Error(message, Exit::incomplete), status(http_status), retry_after(wait) {}

std::vector<UnitVector> read_embeddings(std::string_view answer, size_t count) {
    JsonReader reader;
    const JsonValue json = reader.read(answer);
    const std::vector<JsonValue> items =
        json.is_object() ? json["data"].items() : std::vector<JsonValue>();
    if (items.size() != count) {
        fail("it has {} for {}", counted(items.size(), "vector"), counted(count, "text"));
    }

    std::vector<UnitVector> vectors(count);
    for (size_t i = 0; i < count; ++i) {
        const size_t place =
            items[i]["index"] ? static_cast<size_t>(items[i]["index"].integer()) : i;
        if (place >= count || !vectors[place].empty()) {
            fail("its vectors are not numbered as the texts were");
        }
        vectors[place] = unit_vector(items[i]["embedding"]);
    }
    if (std::ranges::any_of(
            vectors, [&](const UnitVector& one) { return one.size() != vectors.front().size(); })) {
        fail("its vectors differ in size");
    }
    return vectors;
}

// A redirect is not followed, so the text and the key go only to the server that was named.
EmbedClient::EmbedClient(EmbedServer server, const std::optional<Secret>& key)
    : server_(std::move(server)),
      key_(key ? key->reveal() : ""),
      headers_(curl::slist_append(curl::slist_append(nullptr, "Content-Type: application/json"),
                                  "Expect:")),
      handle_(curl::easy_init()) {
    if (!key_.empty()) {
        curl::slist_append(headers_.get(), ("Authorization: Bearer " + key_).c_str());
    }
    const auto set = [&](CURLoption option, auto value) {
        curl::easy_setopt(handle_.get(), option, value);
    };
    set(CURLOPT_URL, server_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOPROXY, "localhost,127.0.0.0/8,::1");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "ds/" DS_VERSION);
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_CONNECTTIMEOUT_MS, connect_milliseconds);
    set(CURLOPT_WRITEFUNCTION, take_answer);
}

// A server may quote the key in its complaint.
void EmbedClient::refuse(long status, std::string_view cause, std::optional<Seconds> wait) const {
    const std::string safe = key_.empty() ? std::string(cause) : replaced(cause, key_, "...");
    throw EmbedFailure(fmt::format("the model server at {} {}", cut(server_.url, '?').first,
                                   printable(utf8_prefix(trim(safe), longest_complaint))),
                       status, wait);
}

std::vector<UnitVector> EmbedClient::ask(std::span<const std::string> texts,
                                         Clock::duration timeout) {
    std::string request;
    JsonWriter json(request);
    json.begin_object().member("model", server_.model).key("input").begin_array();
    std::ranges::for_each(texts, [&](const std::string& text) { json.value(valid_utf8(text)); });
    json.end_array().end_object();

    std::string answer;
    const auto set = [&](CURLoption option, auto value) {
        curl::easy_setopt(handle_.get(), option, value);
    };
    set(CURLOPT_POSTFIELDS, request.c_str());
    set(CURLOPT_WRITEDATA, &answer);
    set(CURLOPT_TIMEOUT_MS, long{std::chrono::ceil<std::chrono::milliseconds>(timeout).count()});
    if (const CURLcode result = curl::easy_perform(handle_.get()); result != CURLE_OK) {
        refuse(result == CURLE_OPERATION_TIMEDOUT ? status::timed_out : 0,
               fmt::format("does not answer: {}", curl::easy_strerror(result)));
    }

    long code = 0;
    curl_off_t wait = 0;
    curl::easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &code);
    curl::easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &wait);
    if (code != status::ok) {
        refuse(code, fmt::format("answers with status {}: {}", code, answer),
               wait > 0 ? std::optional(Seconds(wait)) : std::nullopt);
    }
    try {
        return read_embeddings(answer, texts.size());
    } catch (const Error& error) {
        refuse(code, fmt::format("gives a wrong answer: {}", error.what()));
    }
}

}  // namespace ds
