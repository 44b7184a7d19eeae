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

// Names of elements come without their prefixes.
class XmlReader {
public:
    XmlReader() = default;
    XmlReader(const XmlReader&) = delete;
    XmlReader& operator=(const XmlReader&) = delete;
    virtual ~XmlReader() = default;

    // Both throw Unreadable. The first goes by the document's own declaration of its charset.
    void read(std::string_view bytes) { parse(bytes, nullptr); }
    void read_utf8(std::string_view text) { parse(text, "UTF-8"); }

protected:
    virtual void start(std::string_view /*name*/) {}
    virtual void end(std::string_view /*name*/) {}
    virtual void text(std::string_view /*piece*/) {}

    // These two are for start(). The name is without its prefix; an absent one's value is empty.
    std::string_view attribute(std::string_view name) const;
    std::span<const XmlAttribute> attributes() const { return attributes_; }

    // For start(): nothing within this element is reported, nor its end.
    void skip() { skipped_depth_ = path_.size(); }
    void stop();

    size_t depth() const { return path_.size(); }
    // The current element, or for 1 its parent.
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
