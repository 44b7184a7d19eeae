// Unpacks gzip and zip, within an allowance. Every failure throws Unreadable.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// How many bytes may still be unpacked for one record.
class Allowance {
public:
    explicit Allowance(size_t bytes) : limit_(bytes), left_(bytes) {}

    void take(size_t bytes);

private:
    size_t limit_;
    size_t left_;
};

std::string gunzip(std::string_view bytes, Allowance& allowance);

// Streams a file that is plain, or packed by gzip, compress or zstd. Lines come without their ends,
// and with room for a vector parser to overrun them.
void each_unpacked_line(int file, size_t longest,
                        const std::function<void(std::string_view)>& take);

class Zip {
public:
    using Files = std::map<std::string, std::string, std::less<>>;

    // Both must outlive it.
    Zip(std::string_view bytes, Allowance& allowance);

    bool has(std::string_view name) const;
    Files unpack(const std::function<bool(std::string_view name)>& wanted) const;
    // Empty if there is none.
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
