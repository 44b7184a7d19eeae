#include "extract/office/relations.hpp"

#include "base/file.hpp"
#include "extract/text/xml_reader.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// Masters and layouts are left out, because their text is placeholders.
std::optional<PartKind> kind_of_relation(std::string_view type) {
    using enum PartKind;
    static const StringMap<PartKind> kinds{{"core-properties", properties},
                                           {"officeDocument", main},
                                           {"styles", styles},
                                           {"numbering", numbering},
                                           {"sharedStrings", strings},
                                           {"worksheet", sheet},
                                           {"chartsheet", sheet},
                                           {"slide", slide},
                                           {"aFChunk", chunk},
                                           {"footnotes", text},
                                           {"endnotes", text},
                                           {"comments", text},
                                           {"header", text},
                                           {"footer", text},
                                           {"notesSlide", text},
                                           {"drawing", text},
                                           {"diagramData", text},
                                           {"chartUserShapes", text},
                                           {"chart", chart},
                                           {"chartEx", chart}};
    const auto found = kinds.find(type.substr(type.rfind('/') + 1));
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

// Names do not depend on letter case, and some programs write them with backslashes.
std::string part_name(const Path& folder, std::string_view name) {
    const Path path = "/" / folder / lowered(percent_decoded(replaced(name, "\\", "/")));
    return path.lexically_normal().relative_path();
}

class RelationsReader : public XmlReader {
public:
    RelationsReader(Path folder, std::vector<Relation>& relations)
        : folder_(std::move(folder)), relations_(relations) {}

private:
    void start(std::string_view /*name*/) override {
        const auto kind = kind_of_relation(attribute("Type"));
        if (kind && attribute("TargetMode") != "External") {
            relations_.push_back(
                {*kind, std::string(attribute("Id")), part_name(folder_, attribute("Target"))});
        }
    }

    Path folder_;
    std::vector<Relation>& relations_;
};

}  // namespace

OoxmlParts::OoxmlParts(const Zip& zip) {
    for (const auto& [name, xml] :
         zip.unpack([](std::string_view other) { return lowered(other).ends_with(".rels"); })) {
        // The relations of word/document.xml are in word/_rels/document.xml.rels.
        const Path file = part_name({}, name);
        const Path folder = file.parent_path().parent_path();
        const std::string owner = file == "_rels/.rels" ? "" : (folder / file.stem()).string();
        RelationsReader(folder, relations_[owner]).read(xml);
    }
    if (!relations_.contains("")) {
        relate_by_usual_names(zip);
    }

    StringSet wanted;
    for (auto& [owner, relations] : relations_) {
        std::ranges::stable_sort(relations, {}, &Relation::kind);
        for (const Relation& relation : relations) {
            wanted.insert(relation.target);
        }
    }
    for (auto& [name, bytes] : zip.unpack(
             [&](std::string_view other) { return wanted.contains(part_name({}, other)); })) {
        parts_[part_name({}, name)] = std::move(bytes);
    }
}

// Office would refuse a package without relations, but scripts write them and their text is of use.
void OoxmlParts::relate_by_usual_names(const Zip& zip) {
    using enum PartKind;
    std::vector<std::string> names = zip.names();
    std::ranges::sort(names, {}, [](const std::string& name) {
        return std::pair(name.size(), std::string_view(name));
    });
    for (const auto& [start, kind] :
         {std::pair<std::string_view, PartKind>("docProps/core", properties),
          {"word/document", main},
          {"xl/workbook", main},
          {"xl/styles", styles},
          {"xl/sharedStrings", strings},
          {"xl/worksheets/sheet", sheet},
          {"ppt/slides/slide", slide}}) {
        for (const std::string& name : names) {
            if (name.starts_with(start) && name.ends_with(".xml")) {
                relations_[""].push_back({kind, "", part_name({}, name)});
            }
        }
    }
}

std::span<const Relation> OoxmlParts::relations_of(std::string_view part) const {
    const auto found = relations_.find(part);
    return found == relations_.end() ? std::span<const Relation>() : found->second;
}

std::string OoxmlParts::take(const Relation& relation) {
    auto part = parts_.extract(relation.target);
    return part ? std::move(part.mapped()) : "";
}

}  // namespace ds
