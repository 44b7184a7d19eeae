#include "source/tag_fetch.hpp"

#include <memory>

#include "response/audio_tags.hpp"

namespace ds {
namespace {

// The callback of each pending request holds a shared_ptr that keeps this object alive.
class TagFetch : public std::enable_shared_from_this<TagFetch> {
public:
    TagFetch(Get get, Request request, Tags tags, Done done)
        : get_(std::move(get)), request_(std::move(request)), tags_(tags), done_(std::move(done)) {}

    void ask_for(Range range) {
        Request request = request_;
        request.range = range;
        // Only the first request is conditional.
        request_.etag.clear();
        request_.modified.reset();
        get_(std::move(request), [self = shared_from_this(), range](Response response) {
            self->take(range, std::move(response));
        });
    }

private:
    // Returns the file's size from a Content-Range such as "bytes 0-99/1234". Returns nothing if
    // the response does not hold the requested range.
    static std::optional<size_t> whole_size(Range range, const Response& response) {
        const auto [part, whole] = cut(first_value(response.headers, "content-range"), '/');
        const auto size = to_number<size_t>(whole);
        const bool fits = size && starts_with_nocase(part, fmt::format("bytes {}-", range.begin)) &&
                          range.begin + response.body.size() == std::min(range.end, *size);
        return fits ? size : std::nullopt;
    }

    bool has_changed(const Response& response) const {
        return std::ranges::any_of(std::array{"etag", "last-modified"}, [&](const char* name) {
            return first_value(response.headers, name) != first_value(found_.headers, name);
        });
    }

    void take(Range range, Response response) {
        if (response.status != status::partial && response.status != status::bad_range) {
            return done_(std::move(response));
        }
        const auto size =
            response.status == status::partial ? whole_size(range, response) : std::nullopt;
        if (!size || (range.begin > 0 && has_changed(response))) {
            return get_(request_, done_);
        }
        if (range.begin == 0) {
            found_ = std::move(response);
        } else {
            found_.body += response.body;
        }

        const size_t head = std::min(head_size(found_.body), std::max(request_.limit, range.end));
        if (range.end < *size) {
            return ask_for(range.end < head
                               ? Range{range.end, head}
                               : Range{std::max(range.end, *size - id3v1_bytes), *size});
        }
        if (found_.body.size() < *size && needs_whole(found_.body, tags_)) {
            return get_(request_, done_);
        }
        found_.status = status::ok;
        std::erase_if(found_.headers, [](const Field& header) {
            return is_one_of(header.name, {"content-range", "content-length"});
        });
        done_(std::move(found_));
    }

    Get get_;
    Request request_;
    Tags tags_;
    Done done_;
    Response found_;
};

}  // namespace

void fetch_tags(Get get, Request request, Tags tags, Done done) {
    std::make_shared<TagFetch>(std::move(get), std::move(request), tags, std::move(done))
        ->ask_for({0, usual_tag_bytes});
}

}  // namespace ds
