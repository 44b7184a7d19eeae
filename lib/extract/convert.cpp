#include "extract/convert.hpp"

#include <fcntl.h>

#include <mutex>

#include "base/log.hpp"
#include "extract/content.hpp"
#include "process/guard.hpp"
#include "process/programs.hpp"

namespace ds {
namespace {

constexpr int not_found_by_shell = 127;
constexpr int broken_pipe_in_shell = 141;
constexpr size_t longest_extension = 10;

std::string_view package_of(std::string_view program) {
    using Package = std::pair<std::string_view, std::string_view>;
    for (const auto& [programs, package] :
         std::initializer_list<Package>{{"pdftotext pdftohtml pdftoppm", "poppler-utils"},
                                        {"catdoc xls2csv catppt", "catdoc"},
                                        {"tesseract", "tesseract-ocr"},
                                        {"ps2ascii ps2txt gs", "ghostscript"},
                                        {"djvutxt", "djvulibre-bin"},
                                        {"soffice libreoffice", "libreoffice"},
                                        {"exiftool", "libimage-exiftool-perl"},
                                        {"wvHtml wvText", "wv"},
                                        {"antiword", "antiword"},
                                        {"unrtf", "unrtf"},
                                        {"pandoc", "pandoc"},
                                        {"ocrmypdf", "ocrmypdf"}}) {
        if (std::ranges::count(split(programs, " "), program) > 0) {
            return package;
        }
    }
    return {};
}

[[noreturn]] void refuse_as_missing(const std::string& program, std::string_view type) {
    const std::string_view package = package_of(Path(program).filename().native());
    const std::string message =
        fmt::format("the converter {} is missing{}", program,
                    package.empty() ? "" : fmt::format(" (package {})", package));
    static std::mutex mutex;
    static StringSet named;
    if (const std::lock_guard lock(mutex); named.insert(program).second && !is_within_run()) {
        warn("{}; until it is installed, {} is found only by name", message, type);
    }
    throw Unreadable(code::missing, message);
}

// Returns the name's extension if it is harmless, because some converters depend on the extension.
// A converter never sees the rest of the name.
std::string safe_extension(std::string_view name) {
    const std::string_view extension = name.substr(name.rfind('.') + 1);
    const bool safe = contains(name, ".") && extension.size() <= longest_extension &&
                      std::ranges::all_of(extension, is_alnum);
    return safe ? "." + std::string(extension) : "";
}

Converted read_output_file(const Path& path, size_t limit, const std::string& program) {
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    auto bytes = file ? read_up_to(file.get(), limit + 1) : std::nullopt;
    if (!bytes) {
        unreadable(code::converter, "{} wrote nothing to $2, its output file", program);
    }
    const bool cut = bytes->size() > limit;
    bytes->resize(std::min(bytes->size(), limit));
    return {std::move(*bytes), cut};
}

}  // namespace

Converted convert(const Command& command, const Conversion& conversion) {
    CommandValues values{.url = std::string(conversion.url), .type = std::string(conversion.type)};
    const Guard guard;
    std::optional<ScratchFolder> scratch;
    if (command.names_input() || command.names_output()) {
        values.input = scratch.emplace().path() / ("input" + safe_extension(conversion.name));
        guard.take_folder(scratch->path());
        values.output = scratch->path() / "output";
        replace_file(values.input, conversion.bytes, Durability::cached);
    }
    const Fd input = command.names_input() ? Fd() : file_in_memory(conversion.bytes);

    Program program{.words = command.words(values),
                    .environment = values.environment(),
                    .time_limit = std::chrono::ceil<Seconds>(conversion.deadline - Clock::now()),
                    .output_limit = conversion.output_limit,
                    .folder = command.folder(),
                    .input = input.get(),
                    .time_directive = "ParserTimeOut",
                    .memory_limit = conversion.memory_limit};
    const auto path = find_program(program.words.front(), command.folder());
    if (!path) {
        refuse_as_missing(program.words.front(), conversion.type);
    }
    if (program.time_limit <= Seconds(0)) {
        unreadable(code::timeout, "its converters took longer than ParserTimeOut");
    }
    program.words.front() = *path;
    program.environment.insert(conversion.environment.begin(), conversion.environment.end());
    if (const char* search_path = std::getenv("PATH")) {
        program.environment["PATH"] = search_path;
    }
    if (scratch) {
        program.environment.insert({{"HOME", scratch->path()}, {"TMPDIR", scratch->path()}});
    }

    ProgramResult result = run_program(program);
    if (result.status == not_found_by_shell) {
        const std::vector<std::string> missing = command.missing_programs();
        refuse_as_missing(missing.empty() ? "that " + command.text() + " calls" : missing.back(),
                          conversion.type);
    }
    // A broken pipe is not a failure. It is normal in a pipeline that ends in head(1).
    if (!result.failure.empty() && result.status != broken_pipe_in_shell) {
        throw Unreadable(result.timed_out ? code::timeout : code::converter, result.failure);
    }
    return command.names_output() ? read_output_file(values.output, conversion.output_limit, *path)
                                  : Converted{std::move(result.output), result.cut};
}

}  // namespace ds
