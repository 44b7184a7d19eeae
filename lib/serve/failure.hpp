// Tells a visitor why a request failed, without revealing anything about the server.
#pragma once

#include "serve/exchange.hpp"
#include "serve/phrasebook.hpp"

namespace ds {

struct Failure {
    HttpStatus status;
    std::string message;  // starts with a small letter, and has no full stop
};

// Describes the exception that is being handled. The details of a failure that the visitor did not
// cause go only to the log.
Failure current_failure(const Phrasebook& words, Seconds time_limit);

}  // namespace ds
