#include "source/smb/connection.hpp"

#include <fcntl.h>
#include <libsmbclient.h>

#include "base/lazy.hpp"
#include "base/log.hpp"
#include "response/unread.hpp"
#include "url/url.hpp"

namespace ds {
namespace smbc {
#define DS_SMBC(name) DS_LAZY("libsmbclient.so.0", smbc_, name)
DS_SMBC(free_context);
DS_SMBC(getFunctionClose);
DS_SMBC(getFunctionClosedir);
DS_SMBC(getFunctionFstat);
DS_SMBC(getFunctionGetxattr);
DS_SMBC(getFunctionOpen);
DS_SMBC(getFunctionOpendir);
DS_SMBC(getFunctionRead);
DS_SMBC(getFunctionReaddirPlus2);
DS_SMBC(getFunctionStat);
DS_SMBC(getOptionUserData);
DS_SMBC(init_context);
DS_SMBC(new_context);
DS_SMBC(setFunctionAuthDataWithContext);
DS_SMBC(setLogCallback);
DS_SMBC(setOptionFallbackAfterKerberos);
DS_SMBC(setOptionNoAutoAnonymousLogin);
DS_SMBC(setOptionOpenShareMode);
DS_SMBC(setOptionUseCCache);
DS_SMBC(setOptionUseKerberos);
DS_SMBC(setOptionUserData);
DS_SMBC(setTimeout);
#undef DS_SMBC
}  // namespace smbc

namespace {

// The library would print its messages among the records.
void log_as_note(void* /*unused*/, int /*level*/, const char* message) {
    note("libsmbclient: {}", trim(message));
}

void copy_text(std::string_view text, char* buffer, int size) {
    buffer[text.copy(buffer, static_cast<size_t>(size - 1))] = '\0';
}

// Windows takes no slash at the end of a name.
std::string as_name(std::string_view url) {
    return std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

}  // namespace

bool has_usual_port(std::string_view url) {
    constexpr uint16_t usual = 445;
    return parse_url(url).value_or(Url()).port.value_or(usual) == usual;
}

SmbConnection::SmbConnection(const Credentials* credentials, Seconds timeout) {
    const bool has_login = credentials != nullptr && credentials->login;
    const bool uses_kerberos = has_login && credentials->scheme == AuthScheme::negotiate;
    if (has_login) {
        const std::string login = credentials->login->reveal();
        const auto [account, password] = cut(login, ':');
        const size_t name = account.find_first_of("\\/") + 1;
        domain_ = account.substr(0, std::max<size_t>(name, 1) - 1);
        user_ = account.substr(name);
        password_ = password;
    }

    context_ = smbc::new_context();
    smbc::setLogCallback(context_, nullptr, log_as_note);
    smbc::setOptionUserData(context_, this);
    smbc::setFunctionAuthDataWithContext(context_, give_login);
    smbc::setOptionUseKerberos(context_, uses_kerberos);
    smbc::setOptionUseCCache(context_, uses_kerberos);
    smbc::setOptionFallbackAfterKerberos(context_, false);
    smbc::setOptionNoAutoAnonymousLogin(context_, has_login);
    smbc::setOptionOpenShareMode(context_, SMBC_SHAREMODE_DENY_NONE);
    smbc::setTimeout(context_,
                     static_cast<int>(std::min<int64_t>(timeout.count(), INT_MAX / 1000) * 1000));
    if (smbc::init_context(context_) == nullptr) {
        fail_errno("cannot start libsmbclient");
    }
}

SmbConnection::~SmbConnection() {
    smbc::free_context(context_, 1);
}

// With Kerberos, the ticket names the user.
void SmbConnection::give_login(SMBCCTX* context, const char* /*server*/, const char* /*share*/,
                               char* domain, int domain_size, char* user, int user_size,
                               char* password, int password_size) {
    const auto& self = *static_cast<const SmbConnection*>(smbc::getOptionUserData(context));
    if (!self.domain_.empty() || contains(self.user_, "@")) {
        copy_text(self.domain_, domain, domain_size);
    }
    if (!self.user_.empty()) {
        copy_text(self.user_, user, user_size);
        copy_text(self.password_, password, password_size);
    }
}

std::optional<struct stat> SmbConnection::facts(const std::string& url) const {
    struct stat found {};
    const bool exists =
        smbc::getFunctionStat(context_)(context_, as_name(url).c_str(), &found) == 0;
    return exists ? std::optional(found) : std::nullopt;
}

std::optional<std::vector<SmbEntry>> SmbConnection::list(const std::string& url) const {
    SMBCFILE* folder = smbc::getFunctionOpendir(context_)(context_, as_name(url).c_str());
    if (folder == nullptr) {
        return std::nullopt;
    }
    std::vector<SmbEntry> entries;
    struct stat found {};
    while (const auto* entry = smbc::getFunctionReaddirPlus2(context_)(context_, folder, &found)) {
        if (!is_one_of(entry->name, {".", ".."})) {
            entries.push_back({entry->name, found});
        }
    }
    smbc::getFunctionClosedir(context_)(context_, folder);
    std::ranges::sort(entries, {}, &SmbEntry::name);
    return entries;
}

bool SmbConnection::read(const std::string& url,
                         const std::function<bool(std::string_view)>& take) const {
    constexpr size_t long_piece = size_t{4} << 20;
    SMBCFILE* file = smbc::getFunctionOpen(context_)(context_, url.c_str(), O_RDONLY, 0);
    if (file == nullptr) {
        return false;
    }
    ssize_t size = 0;
    for (std::string piece(unread_start_bytes, '\0');;
         piece.resize(size == std::ssize(piece) ? long_piece : piece.size())) {
        size = smbc::getFunctionRead(context_)(context_, file, piece.data(), piece.size());
        if (size <= 0 || !take({piece.data(), static_cast<size_t>(size)})) {
            break;
        }
    }
    const int error = errno;
    smbc::getFunctionClose(context_)(context_, file);
    errno = error;
    return size >= 0;
}

std::optional<std::string> SmbConnection::descriptor(const std::string& url,
                                                     bool with_names) const {
    if (!has_usual_port(url)) {
        errno = ENOTSUP;
        return std::nullopt;
    }

    // An ACL has at most 64 KiB, and its text is a few times as long.
    static std::array<char, size_t{1} << 20> text;
    text.front() = '\0';
    const char* attribute = with_names ? "system.nt_sec_desc.*+" : "system.nt_sec_desc.*";
    const int result = smbc::getFunctionGetxattr(context_)(context_, as_name(url).c_str(),
                                                           attribute, text.data(), text.size());
    return result < 0 ? std::nullopt : std::optional<std::string>(text.data());
}

}  // namespace ds
