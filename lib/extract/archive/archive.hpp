// Unpacks compressed data and zip files, up to a limit on the unpacked size. Every failure throws
// Unreadable.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// The data unpacked from one body may be this many times MaxDocSize, because most of an Office
// file, or of the output of pdftotext, is markup.
constexpr size_t unpacked_sizes = 4;

constexpr size_t most_members = 100'000;

// Counts the bytes and the files that may still be unpacked for one record.
class Allowance {
public:
    explicit Allowance(size_t bytes) : limit_(bytes), left_(bytes) {}

    void take(size_t bytes);
    void take_member();

private:
    size_t limit_;
    size_t left_;
    size_t members_ = 0;
};

// Removes one layer of gzip, bzip2, xz, zstd or compress.
std::string decompress(std::string_view bytes, Allowance& allowance);

// Calls `take` for each line of a file that is plain text or compressed by gzip, compress or zstd.
// Lines have no line ends, and are followed by padding that a SIMD parser may read.
void each_unpacked_line(int file, size_t longest,
                        const std::function<void(std::string_view)>& take);

class Zip {
public:
    using Files = std::map<std::string, std::string, std::less<>>;

    // `bytes` and `allowance` must outlive the Zip.
    Zip(std::string_view bytes, Allowance& allowance);

    std::vector<std::string> names() const;
    bool has(std::string_view name) const;
    Files unpack(const std::function<bool(std::string_view name)>& wanted) const;
    // Returns the content of the named member, or an empty string if there is no such member.
    std::string unpack(std::string_view name) const;

private:
    struct Member {
        std::string name;
        size_t size;
    };

    std::string_view bytes_;
    Allowance& allowance_;
    std::vector<Member> members_;
};

}  // namespace ds
