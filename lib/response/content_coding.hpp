// Undoes a body's Content-Encoding as the bytes arrive, and tells whether all of them came.
//
// libcurl's own decoder takes a compressed stream that breaks off for a whole one.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace ds {

// What ds asks servers for.
constexpr std::string_view accepted_codings = "gzip, deflate, br, zstd";

class ContentDecoder {
public:
    // It takes the next decoded bytes, and returns false to end the decoding.
    using Sink = std::function<bool(std::string_view)>;

    // `codings` is the header's value. Words in it that name no coding, such as the "UTF-8" that
    // some servers send, are passed over. So is gzip or zstd for a body that lacks its signature.
    ContentDecoder(std::string_view codings, Sink sink);
    ContentDecoder(const ContentDecoder&) = delete;
    ContentDecoder& operator=(const ContentDecoder&) = delete;
    ~ContentDecoder();

    // False if the sink refuses the bytes, or if they are damaged.
    bool feed(std::string_view bytes);

    // Whether the bytes so far end where a compressed stream ends. It is true without a coding.
    bool is_at_end() const;

    class Codec;

private:
    enum class Coding { none, gzip, deflate, brotli, zstd };

    bool decode(std::string_view bytes);
    std::unique_ptr<Codec> codec_for(std::string_view start) const;

    Coding coding_ = Coding::none;
    std::string start_;  // the first bytes wait here until there are enough to choose a codec
    std::unique_ptr<Codec> codec_;
    std::unique_ptr<ContentDecoder> inner_;  // for the codings that were applied before this one
    Sink sink_;
};

}  // namespace ds
