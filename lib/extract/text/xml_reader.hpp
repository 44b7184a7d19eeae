// Walks XML with Expat, which reads no external entity and limits the expansion of internal ones.
#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct XML_ParserStruct;

namespace ds {

struct XmlAttribute {
    std::string_view name;  // with its prefix
    std::string_view value;
};

// Subclasses override start(), end() and text(). Element names come without namespace prefixes.
class XmlReader {
public:
    XmlReader() = default;
    XmlReader(const XmlReader&) = delete;
    XmlReader& operator=(const XmlReader&) = delete;
    virtual ~XmlReader() = default;

    // Both functions throw Unreadable. read() uses the charset that the document declares.
    void read(std::string_view bytes) { parse(bytes, nullptr); }
    void read_utf8(std::string_view text) { parse(text, "UTF-8"); }

protected:
    virtual void start(std::string_view /*name*/) {}
    virtual void end(std::string_view /*name*/) {}
    virtual void text(std::string_view /*piece*/) {}

    // Call these two functions only from start(). attribute() takes a name without its prefix, and
    // returns an empty string if the attribute is absent.
    std::string_view attribute(std::string_view name) const;
    std::span<const XmlAttribute> attributes() const { return attributes_; }

    // Skips the content and the end tag of the current element. Call this only from start().
    void skip() { skipped_depth_ = path_.size(); }
    void stop();

    size_t depth() const { return path_.size(); }
    // Returns the name of the current element, or of its parent if `levels_up` is 1, and so on.
    std::string_view element(size_t levels_up = 0) const;

private:
    struct Callbacks;

    void parse(std::string_view bytes, const char* charset);

    XML_ParserStruct* parser_ = nullptr;
    std::vector<std::string> path_;
    std::vector<XmlAttribute> attributes_;
    size_t skipped_depth_ = 0;
    bool stopped_ = false;
    std::exception_ptr failure_;
};

}  // namespace ds
