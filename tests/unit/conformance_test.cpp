// The public test sets: html5lib, web-platform-tests and Google's robots.txt suite.
#include <simdjson.h>

#include "base/base64.hpp"
#include "base/json_writer.hpp"
#include "base/utf8.hpp"
#include "extract/html/doctype.hpp"
#include "extract/html/html.hpp"
#include "extract/html/tokenizer.hpp"
#include "scope/robots.hpp"
#include "scope/scope.hpp"
#include "support.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

namespace dom = simdjson::dom;

std::string text_of(simdjson::simdjson_result<dom::element> value,
                    std::string_view otherwise = {}) {
    return std::string(value.is_string() ? value.get_string().value() : otherwise);
}

// Nothing if it has a lone surrogate, which UTF-8 cannot hold.
std::optional<std::string> unescaped(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        if (!text.starts_with("\\u")) {
            result += text.front();
            text.remove_prefix(1);
            continue;
        }
        const auto code =
            static_cast<char32_t>(std::stoul(std::string(text.substr(2, 4)), nullptr, 16));
        if (code >= 0xD800 && code <= 0xDFFF) {
            return std::nullopt;
        }
        append_code_point(result, code);
        text.remove_prefix(6);
    }
    return result;
}

using Attributes = std::map<std::string, std::string>;

std::string start_tag(std::string_view name, const Attributes& attributes, bool self_closing) {
    std::string text = fmt::format("StartTag|{}|{}", name, self_closing);
    for (const auto& [key, value] : attributes) {
        text += fmt::format("|{}|{}", key, value);
    }
    return text;
}

void add_text(std::vector<std::string>& tokens, std::string_view text) {
    if (!text.empty() && (tokens.empty() || !tokens.back().starts_with("Character|"))) {
        tokens.emplace_back("Character|");
    }
    if (!text.empty()) {
        tokens.back() += text;
    }
}

std::vector<std::string> tokens_of(std::string_view input, html::State state,
                                   std::string_view element) {
    std::vector<std::string> tokens;
    html::Tokenizer tokenizer(input);
    tokenizer.enter(state, element);
    for (auto kind = tokenizer.next(); kind != html::TokenKind::end; kind = tokenizer.next()) {
        if (kind == html::TokenKind::text) {
            add_text(tokens, tokenizer.data());
        } else if (kind == html::TokenKind::start_tag) {
            Attributes attributes;
            for (const html::Attribute& attribute : tokenizer.attributes()) {
                attributes.emplace(attribute.name(), attribute.value());
            }
            tokens.push_back(start_tag(tokenizer.data(), attributes, tokenizer.self_closing()));
        } else if (kind == html::TokenKind::end_tag) {
            tokens.push_back(fmt::format("EndTag|{}", tokenizer.data()));
        } else if (kind == html::TokenKind::comment) {
            tokens.push_back("Comment|" + html::cleaned(tokenizer.data()));
        } else {
            const html::Doctype type = html::read_doctype(tokenizer.data());
            tokens.push_back(fmt::format("DOCTYPE|{}|{}|{}|{}", type.name.value_or("null"),
                                         type.public_id.value_or("null"),
                                         type.system_id.value_or("null"), !type.force_quirks));
        }
    }
    return tokens;
}

std::vector<std::string> expected_tokens(dom::array output, bool escaped) {
    std::vector<std::string> tokens;
    for (const dom::element token : output) {
        const std::string kind = text_of(token.at(0));
        std::string data = text_of(token.at(1), "null");
        data = escaped ? unescaped(data).value_or("") : data;
        if (kind == "Character") {
            add_text(tokens, data);
        } else if (kind == "StartTag") {
            Attributes attributes;
            for (const auto [key, value] : dom::object(token.at(2))) {
                attributes.emplace(key, value.get_string().value());
            }
            tokens.push_back(start_tag(data, attributes, token.at(3).is_bool()));
        } else if (kind == "DOCTYPE") {
            tokens.push_back(fmt::format("DOCTYPE|{}|{}|{}|{}", data, text_of(token.at(2), "null"),
                                         text_of(token.at(3), "null"), bool(token.at(4))));
        } else {
            tokens.push_back(fmt::format("{}|{}", kind, data));
        }
    }
    return tokens;
}

std::vector<html::State> states_of(dom::element test) {
    static const std::map<std::string_view, html::State> by_name{
        {"Data state", html::State::data},           {"RCDATA state", html::State::rcdata},
        {"RAWTEXT state", html::State::rawtext},     {"Script data state", html::State::script},
        {"PLAINTEXT state", html::State::plaintext}, {"CDATA section state", html::State::cdata}};
    if (!test["initialStates"].is_array()) {
        return {html::State::data};
    }
    std::vector<html::State> states;
    for (const dom::element name : test["initialStates"]) {
        states.push_back(by_name.at(name.get_string().value()));
    }
    return states;
}

TEST_F(Conformance, TokenizesAsHtml5libExpects) {
    size_t cases = 0;
    size_t lone_surrogates = 0;
    dom::parser parser;
    for (const auto& file :
         std::filesystem::directory_iterator(test_data() / "html5lib/tokenizer")) {
        if (file.path().extension() != ".test") {
            continue;
        }
        for (const dom::element test : parser.load(file.path())["tests"]) {
            ++cases;
            const bool escaped = test["doubleEscaped"].is_bool();
            const auto input = escaped ? unescaped(text_of(test["input"])) : text_of(test["input"]);
            lone_surrogates += input ? 0 : 1;
            for (const html::State state : input ? states_of(test) : std::vector<html::State>()) {
                EXPECT_EQ(tokens_of(input.value_or(""), state, text_of(test["lastStartTag"])),
                          expected_tokens(test["output"], escaped))
                    << file.path().filename() << ": " << text_of(test["description"]);
            }
        }
    }
    EXPECT_EQ(cases, 6806);
    EXPECT_EQ(lone_surrogates, 4);
}

// A case that declares nothing expects its browser's default, which is windows-1252.
TEST_F(Conformance, FindsTheCharsetsThatHtml5libExpects) {
    size_t cases = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(test_data() / "html5lib/encoding")) {
        const std::string text = read_file(file.path());
        for (size_t at = text.find("#data\n"); at != std::string::npos;
             at = text.find("#data\n", at + 1)) {
            ++cases;
            const size_t end = text.find("\n#encoding\n", at);
            std::string_view page = std::string_view(text).substr(at + 6, end - at - 6);
            const auto expected =
                find_charset(cut(std::string_view(text).substr(end + 11), '\n').first);
            const auto marked = take_bom(page);
            const Charset found =
                marked.value_or(declared_html_charset(page).value_or(western_charset));
            EXPECT_EQ(found.name, expected.value_or(Charset{"unknown"}).name)
                << page.substr(0, 300);
        }
    }
    EXPECT_EQ(cases, 82);
}

TEST_F(Conformance, ResolvesUrlsAsWebPlatformTestsExpect) {
    size_t cases = 0;
    dom::parser parser;
    for (const dom::element test : parser.load(test_data() / "wpt-url/urltestdata.json")) {
        if (!test.is_object()) {
            continue;
        }
        ++cases;
        const auto base = parse_url(text_of(test["base"]));
        const auto url = parse_url(text_of(test["input"]), base ? &*base : nullptr);
        EXPECT_EQ(url ? url->text() : "failure", text_of(test["href"], "failure"))
            << text_of(test["input"]) << " against " << text_of(test["base"]);
        if (url) {
            const std::string once = normalised(*url).text();
            EXPECT_EQ(normalise(once), once);
        }
    }
    EXPECT_EQ(cases, 891);
}

TEST_F(Conformance, ObeysRobotsTxtAsGooglesSuiteExpects) {
    size_t cases = 0;
    size_t against_the_rfc = 0;
    dom::parser parser;
    const std::string text = read_file(test_data() / "robotstxt/cases.ndjson");
    for (const std::string_view line : split(text, "\n")) {
        const dom::element test = parser.parse(std::string(line));
        if (bool(test["google_specific"])) {
            continue;
        }
        ++cases;
        const std::string url = normalise(text_of(test["url"])).value_or("");
        const Robots robots = parse_robots(decode_base64(text_of(test["robots_b64"])).value_or(""),
                                           text_of(test["agent"]));
        const bool allowed = robots.forbidding(url.substr(origin_of(url).size())) == nullptr;
        // RFC 9309, 2.2.2, has these match: they differ only in how they are escaped.
        if (allowed && !bool(test["allowed"]) &&
            contains(text_of(test["file"]), "non-ascii-paths")) {
            ++against_the_rfc;
        } else {
            EXPECT_EQ(allowed, bool(test["allowed"])) << line;
        }
    }
    EXPECT_EQ(cases, 124);
    EXPECT_EQ(against_the_rfc, 3);
}

}  // namespace
}  // namespace ds
