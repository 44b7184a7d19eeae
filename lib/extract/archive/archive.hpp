// Unpacks gzip and zip data, up to a limit on the unpacked size. Every failure throws Unreadable.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// Counts the bytes that may still be unpacked for one record.
class Allowance {
public:
    explicit Allowance(size_t bytes) : limit_(bytes), left_(bytes) {}

    void take(size_t bytes);

private:
    size_t limit_;
    size_t left_;
};

std::string gunzip(std::string_view bytes, Allowance& allowance);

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
