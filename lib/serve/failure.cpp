#include "serve/failure.hpp"

#include "base/deadline.hpp"
#include "base/log.hpp"
#include "search/service.hpp"

namespace ds {
namespace {

// Returns the key of a phrase.
std::string_view cause_of_outage() {
    try {
        throw;
    } catch (const NoIndex&) {
        return "no_index";
    } catch (const Overwritten&) {
        return "replacing";
    } catch (const Damaged&) {
        return "damaged";
    } catch (const OtherVersion&) {
        return "version";
    } catch (const Denied&) {
        return "closed";
    } catch (const Error& error) {
        return error.exit() == Exit::incomplete ? "outage" : "unreadable";
    } catch (const std::exception&) {
        return "unreadable";
    }
}

}  // namespace

Failure current_failure(const Phrasebook& words, Seconds time_limit) {
    try {
        throw;
    } catch (const WebError& error) {
        const std::string_view phrase = words[error.what()];
        return {error.status(), phrase.empty() ? error.what() : std::string(phrase)};
    } catch (const BadQuery& error) {
        return {HttpStatus::bad_request, error.what()};
    } catch (const Abandoned& abandoned) {
        if (abandoned.cause() == Abandoned::Cause::unwanted) {
            return {HttpStatus::bad_request,
                    "the search was stopped, because the client closed its connection"};
        }
        return {HttpStatus::timed_out,
                words.filled("too_slow",
                             words.counted("seconds", static_cast<uint64_t>(time_limit.count())))};
    } catch (const std::exception& error) {
        log_error(error.what());
        return {HttpStatus::unavailable, std::string(words[cause_of_outage()])};
    }
}

}  // namespace ds
