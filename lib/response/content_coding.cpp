#include "response/content_coding.hpp"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "base/lazy.hpp"
#include "base/owner.hpp"
#include "base/strings.hpp"

namespace ds {

class ContentDecoder::Codec {
public:
    Codec() = default;
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    virtual ~Codec() = default;

    virtual bool decode(std::string_view bytes, const Sink& sink) = 0;
    bool is_at_end() const { return at_end_; }

protected:
    static constexpr size_t piece_size = size_t{64} << 10;

    bool at_end_ = false;
};

namespace {

namespace zlib {
DS_LAZY("libz.so.1", , inflate);
DS_LAZY("libz.so.1", , inflateEnd);
DS_LAZY("libz.so.1", , inflateInit2_);
DS_LAZY("libz.so.1", , inflateReset);
}  // namespace zlib

namespace brotli {
DS_LAZY("libbrotlidec.so.1", BrotliDecoder, CreateInstance);
DS_LAZY("libbrotlidec.so.1", BrotliDecoder, DecompressStream);
DS_LAZY("libbrotlidec.so.1", BrotliDecoder, DestroyInstance);
}  // namespace brotli

constexpr size_t most_codings = 4;
constexpr size_t signature_size = 2;
constexpr std::string_view gzip_signature = "\x1F\x8B";
constexpr std::string_view zstd_signature = "\x28\xB5";

bool has_zlib_header(std::string_view start) {
    const auto first = static_cast<unsigned char>(start[0]);
    return (first & 0x0F) == Z_DEFLATED &&
           (first << 8 | static_cast<unsigned char>(start[1])) % 31 == 0;
}

class ZlibCodec : public ContentDecoder::Codec {
public:
    static constexpr int raw = -MAX_WBITS;
    static constexpr int wrapped = MAX_WBITS;
    static constexpr int gzip = MAX_WBITS + 16;

    explicit ZlibCodec(int format) : has_members_(format == gzip) {
        if (zlib::inflateInit2_(&stream_, format, ZLIB_VERSION, int{sizeof stream_}) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ZlibCodec(const ZlibCodec&) = delete;
    ZlibCodec& operator=(const ZlibCodec&) = delete;
    ~ZlibCodec() override { zlib::inflateEnd(&stream_); }

    bool decode(std::string_view bytes, const ContentDecoder::Sink& sink) override {
        stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream_.avail_in = static_cast<uInt>(bytes.size());
        for (bool full = false;
             (stream_.avail_in > 0 || (full && !at_end_)) && starts_or_goes_on();) {
            std::array<char, piece_size> piece;
            stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
            stream_.avail_out = piece.size();
            const int result = zlib::inflate(&stream_, Z_NO_FLUSH);
            at_end_ = result == Z_STREAM_END;
            full = stream_.avail_out == 0;
            if ((result != Z_OK && result != Z_BUF_ERROR && !at_end_) ||
                !sink({piece.data(), piece.size() - stream_.avail_out})) {
                return false;
            }
        }
        return true;
    }

private:
    // Returns true if there is more to decode. Another gzip member may follow the end of a gzip
    // stream. Any other bytes after the end are ignored as padding.
    bool starts_or_goes_on() {
        if (at_end_) {
            has_members_ = has_members_ && static_cast<char>(*stream_.next_in) == gzip_signature[0];
            at_end_ = !has_members_ || zlib::inflateReset(&stream_) != Z_OK;
        }
        return !at_end_;
    }

    z_stream stream_{};
    bool has_members_;
};

class BrotliCodec : public ContentDecoder::Codec {
public:
    bool decode(std::string_view bytes, const ContentDecoder::Sink& sink) override {
        const auto* next_in = reinterpret_cast<const uint8_t*>(bytes.data());
        size_t left = bytes.size();
        for (bool more = !at_end_; more;) {
            std::array<char, piece_size> piece;
            auto* next_out = reinterpret_cast<uint8_t*>(piece.data());
            size_t room = piece.size();
            const BrotliDecoderResult result =
                brotli::DecompressStream(state_.get(), &left, &next_in, &room, &next_out, nullptr);
            at_end_ = result == BROTLI_DECODER_RESULT_SUCCESS;
            more = result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
            if (result == BROTLI_DECODER_RESULT_ERROR ||
                !sink({piece.data(), piece.size() - room})) {
                return false;
            }
        }
        return true;
    }

private:
    Owner<BrotliDecoderState, brotli::DestroyInstance> state_{
        brotli::CreateInstance(nullptr, nullptr, nullptr)};
};

class ZstdCodec : public ContentDecoder::Codec {
public:
    // RFC 9659 limits the window that a server may use to 8 MiB.
    ZstdCodec() { ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 23); }

    bool decode(std::string_view bytes, const ContentDecoder::Sink& sink) override {
        ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
        for (bool full = false; in.pos < in.size || (full && !at_end_);) {
            std::array<char, piece_size> piece;
            ZSTD_outBuffer out{piece.data(), piece.size(), 0};
            const size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
            at_end_ = result == 0;
            full = out.pos == out.size;
            if (ZSTD_isError(result) != 0 || !sink({piece.data(), out.pos})) {
                return false;
            }
        }
        return true;
    }

private:
    Owner<ZSTD_DCtx, ZSTD_freeDCtx> context_{ZSTD_createDCtx()};
};

}  // namespace

ContentDecoder::ContentDecoder(std::string_view codings, Sink sink) : sink_(std::move(sink)) {
    const std::string names = lowered(codings);
    std::vector<std::string_view> words = split(names, ", \t");
    std::erase_if(words, [](std::string_view word) {
        return !is_one_of(word, {"gzip", "x-gzip", "deflate", "br", "zstd"});
    });
    if (words.empty()) {
        return;
    }
    const std::string_view last = words.back();
    coding_ = last == "deflate" ? Coding::deflate
              : last == "br"    ? Coding::brotli
              : last == "zstd"  ? Coding::zstd
                                : Coding::gzip;
    if (words.size() > 1) {
        const std::vector<std::string> earlier(words.end() - std::min(words.size(), most_codings),
                                               words.end() - 1);
        inner_ = std::make_unique<ContentDecoder>(join(earlier, ","), std::move(sink_));
        sink_ = [this](std::string_view bytes) { return inner_->feed(bytes); };
    }
}

ContentDecoder::~ContentDecoder() = default;

std::unique_ptr<ContentDecoder::Codec> ContentDecoder::codec_for(std::string_view start) const {
    if (coding_ == Coding::brotli) {
        return std::make_unique<BrotliCodec>();
    }
    if (start.starts_with(gzip_signature)) {
        return std::make_unique<ZlibCodec>(ZlibCodec::gzip);
    }
    if (coding_ == Coding::deflate) {
        return std::make_unique<ZlibCodec>(has_zlib_header(start) ? ZlibCodec::wrapped
                                                                  : ZlibCodec::raw);
    }
    return coding_ == Coding::zstd && start.starts_with(zstd_signature)
               ? std::make_unique<ZstdCodec>()
               : nullptr;
}

bool ContentDecoder::decode(std::string_view bytes) {
    return codec_ ? codec_->decode(bytes, sink_) : sink_(bytes);
}

bool ContentDecoder::feed(std::string_view bytes) {
    if (codec_ || coding_ == Coding::none) {
        return decode(bytes);
    }
    start_ += bytes;
    if (start_.size() < signature_size && coding_ != Coding::brotli) {
        return true;
    }
    codec_ = codec_for(start_);
    coding_ = codec_ ? coding_ : Coding::none;
    return decode(std::exchange(start_, {}));
}

bool ContentDecoder::is_at_end() const {
    return (codec_ ? codec_->is_at_end() : coding_ == Coding::none) &&
           (!inner_ || inner_->is_at_end());
}

}  // namespace ds
