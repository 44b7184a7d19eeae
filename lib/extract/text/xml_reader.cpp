#include "extract/text/xml_reader.hpp"

#include <expat.h>

#include "base/owner.hpp"
#include "extract/content.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds {
namespace {

constexpr size_t deepest_element = 256;

std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

}  // namespace

struct XmlReader::Callbacks {
    // No exception may pass through Expat.
    template <class Work>
    static void guarded(void* data, Work work) {
        XmlReader& self = *static_cast<XmlReader*>(data);
        try {
            if (!self.stopped_) {
                work(self);
            }
        } catch (...) {
            self.failure_ = std::current_exception();
            self.stop();
        }
    }

    static void on_start(void* data, const char* name, const char** attributes) {
        guarded(data, [&](XmlReader& self) {
            if (self.path_.size() == deepest_element) {
                unreadable(code::size, "its XML nests more than {} deep", deepest_element);
            }
            self.path_.emplace_back(local_name(name));
            self.attributes_.clear();
            for (; *attributes != nullptr; attributes += 2) {
                self.attributes_.push_back({attributes[0], attributes[1]});
            }
            if (self.skipped_depth_ == 0) {
                self.start(self.path_.back());
            }
        });
    }

    static void on_end(void* data, const char* /*name*/) {
        guarded(data, [](XmlReader& self) {
            if (self.skipped_depth_ == 0) {
                self.end(self.path_.back());
            } else if (self.skipped_depth_ == self.path_.size()) {
                self.skipped_depth_ = 0;
            }
            self.path_.pop_back();
        });
    }

    static void on_text(void* data, const char* text, int size) {
        guarded(data, [&](XmlReader& self) {
            if (self.skipped_depth_ == 0) {
                self.text({text, static_cast<size_t>(size)});
            }
        });
    }

    // DocBook and similar formats define HTML's entities in a DTD, which Expat does not read. So
    // decode the entity as HTML, or replace it with a space if HTML does not have it either.
    static void on_unknown_entity(void* data, const char* name, int /*is_parameter*/) {
        const std::string reference = fmt::format("&{};", name);
        const std::string text = html::Attribute{"", reference}.value();
        on_text(data, text == reference ? " " : text.c_str(),
                text == reference ? 1 : static_cast<int>(text.size()));
    }
};

void XmlReader::parse(std::string_view bytes, const char* charset) {
    const Owner<XML_ParserStruct, XML_ParserFree> parser(XML_ParserCreate(charset));
    parser_ = parser.get();
    XML_SetUserData(parser_, this);
    XML_UseForeignDTD(parser_, XML_TRUE);
    XML_SetElementHandler(parser_, Callbacks::on_start, Callbacks::on_end);
    XML_SetCharacterDataHandler(parser_, Callbacks::on_text);
    XML_SetSkippedEntityHandler(parser_, Callbacks::on_unknown_entity);

    const XML_Status status = XML_Parse(parser_, bytes.data(), static_cast<int>(bytes.size()), 1);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (status != XML_STATUS_OK && !stopped_) {
        unreadable(code::malformed, "malformed XML at line {}: {}",
                   XML_GetCurrentLineNumber(parser_), XML_ErrorString(XML_GetErrorCode(parser_)));
    }
}

void XmlReader::stop() {
    stopped_ = true;
    XML_StopParser(parser_, XML_FALSE);
}

std::string_view XmlReader::attribute(std::string_view name) const {
    const auto found = std::ranges::find(
        attributes_, name, [](const XmlAttribute& one) { return local_name(one.name); });
    return found == attributes_.end() ? "" : found->value;
}

std::string_view XmlReader::element(size_t levels_up) const {
    return levels_up < path_.size() ? path_[path_.size() - 1 - levels_up] : std::string_view();
}

}  // namespace ds
