// Decodes a body's Content-Encoding as the bytes arrive, and tells whether the body is complete.
// libcurl's own decoder is not used, because it accepts a truncated stream as complete.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace ds {

// ds sends this value in Accept-Encoding.
constexpr std::string_view accepted_codings = "gzip, deflate, br, zstd";

class ContentDecoder {
public:
    // Receives the next decoded bytes, and returns false to stop the decoding.
    using Sink = std::function<bool(std::string_view)>;

    // `codings` is the value of Content-Encoding. Words that name no coding are ignored, such as
    // the "UTF-8" that some servers send. gzip and zstd are ignored if the body does not start with
    // their signature.
    ContentDecoder(std::string_view codings, Sink sink);
    ContentDecoder(const ContentDecoder&) = delete;
    ContentDecoder& operator=(const ContentDecoder&) = delete;
    ~ContentDecoder();

    // Returns false if the sink refuses the bytes, or if the bytes are damaged.
    bool feed(std::string_view bytes);

    // Returns true if the bytes so far form a complete compressed stream, or if there is no coding.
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
