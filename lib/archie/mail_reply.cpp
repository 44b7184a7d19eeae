#include "archie/mail_reply.hpp"

#include <unistd.h>

#include "archie/mail_session.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "process/programs.hpp"

namespace ds {
namespace {

constexpr size_t longest_letter = size_t{32} << 20;
constexpr Seconds sendmail_time{300};

// The envelope has an empty sender, so that the reply cannot cause a bounce.
void send_reply(const std::string& sendmail, const std::string& address, std::string_view reply) {
    const auto program = find_program(sendmail, ".");
    const Fd input = file_in_memory(reply);
    const ProgramResult result =
        program ? run_program({.words = {*program, "-oi", "-f", "<>", "--", address},
                               .time_limit = sendmail_time,
                               .output_limit = longest_letter,
                               .folder = ".",
                               .input = input.get(),
                               .time_directive = "its limit"})
                : ProgramResult{.failure = "there is no program " + sendmail};
    if (!result.failure.empty()) {
        throw Error("the reply was not sent: " + result.failure, Exit::incomplete);
    }
}

}  // namespace

void answer_mail(const Store& store, const Config& config, const std::string& sendmail) {
    Letter letter = read_letter(read_up_to(STDIN_FILENO, longest_letter).value_or(""),
                                config.settings.remote_charset);
    if (letter.reply_to.empty()) {
        warn("the message is not answered: {}", letter.silence);
        return;
    }
    const std::string text = answer_letter(letter, store, config);
    const std::string reply = compose_reply(letter, config.site_mail_from, text);
    if (sendmail.empty()) {
        Output output;
        output.buffer() += reply;
        output.flush();
    } else {
        send_reply(sendmail, letter.reply_to, reply);
    }
}

}  // namespace ds
