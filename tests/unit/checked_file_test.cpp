#include "index/format/checked_file.hpp"

#include <fcntl.h>

#include "support.hpp"

namespace ds {
namespace {

namespace fs = std::filesystem;

class OpenCheckedFile : public testing::Test {
protected:
    const CheckedFile& file() const { return file_; }
    const Path& path() const { return path_; }

    // Copies another file over the open one, and then the original with its time, as cp -p does.
    void overwrite_and_restore() const {
        const Path backup = written("backup", "old");
        const auto time = fs::last_write_time(path_);
        await_later_time();
        fs::copy_file(written("other", "new"), path_, fs::copy_options::overwrite_existing);
        fs::copy_file(backup, path_, fs::copy_options::overwrite_existing);
        fs::last_write_time(path_, time);
    }

    // A file system's clock moves in steps. This waits for the next step.
    void await_later_time() const {
        const auto time_of_new_file = [&] { return fs::last_write_time(written("clock", "")); };
        for (const auto start = time_of_new_file(); time_of_new_file() == start;) {
        }
    }

private:
    Path written(const std::string& name, std::string_view root) const {
        Path path = scratch_.path() / name;
        CheckedFileWriter(path).finish(root);
        return path;
    }

    ScratchFolder scratch_;
    Path path_ = written("file", "old");
    CheckedFile file_{path_};
};

TEST_F(OpenCheckedFile, AnOverwriteIsNoticedAlthoughItWasUndone) {
    overwrite_and_restore();
    EXPECT_EQ(file().root(), "old");
    EXPECT_THROW(file().require_unchanged(), Overwritten);

    // Another thread may have read the wrong bytes too.
    EXPECT_THROW(file().require_unchanged(), Overwritten);
}

TEST_F(OpenCheckedFile, LinksAndModesAreNoOverwriteAndHideNoLaterOne) {
    const Path link = path().native() + ".link";
    await_later_time();
    fs::create_hard_link(path(), link);
    EXPECT_NO_THROW(file().require_unchanged());
    await_later_time();
    fs::permissions(path(), fs::perms::owner_exec, fs::perm_options::add);
    EXPECT_NO_THROW(file().require_unchanged());
    fs::permissions(path(), fs::perms::owner_exec, fs::perm_options::remove);
    EXPECT_NO_THROW(file().require_unchanged());

    overwrite_and_restore();
    EXPECT_THROW(file().require_unchanged(), Overwritten);
}

TEST_F(OpenCheckedFile, AnOverwriteDuringAPauseCountsUnlessItWasUndone) {
    overwrite_and_restore();
    file().end_pause();
    EXPECT_NO_THROW(file().require_unchanged());

    await_later_time();
    ASSERT_TRUE(write_all(open_file(path(), O_WRONLY).get(), "new"));
    file().end_pause();
    EXPECT_THROW(file().require_unchanged(), Overwritten);
}

}  // namespace
}  // namespace ds
