// Learns through inotify which folders of one configuration's sources have changed.
#pragma once

#include "crawl/confinement.hpp"

struct inotify_event;

namespace ds {

class FolderWatch {
public:
    // Changes within `store` are ignored. At first, every source counts as changed.
    FolderWatch(Config config, const Path& store);
    FolderWatch(const FolderWatch&) = delete;
    FolderWatch& operator=(const FolderWatch&) = delete;

    bool has_sources() const { return !roots_.empty(); }
    size_t folders() const { return folders_.size(); }

    // Returns a descriptor that becomes readable when read_events() has something to read.
    int descriptor() const { return inotify_.get(); }
    void read_events();

    // Sets all watches anew, and counts every source as changed.
    void start_afresh();

    // Whether some changes bring no events, so that the sources have to be scanned at intervals.
    bool is_partly_blind() const { return !blindness_.empty(); }
    void suspect_all();

    const Confinement& changes() const { return changes_; }
    void forget_changes() { changes_ = {}; }

private:
    int add_watch(const Path& folder, uint32_t events);
    void watch_way_to(const Path& root);
    void watch_tree(const Path& top);
    void forget_tree(const Path& top);
    bool is_ignored(const Path& path, bool is_folder) const;
    bool take(const inotify_event& event);
    void go_blind(const std::string& cause);

    Config config_;
    Scope scope_;
    Path store_;
    std::vector<Path> roots_;  // that of a folder ends with a slash
    Fd inotify_;

    // By watch. A folder has several paths if sources reach it through links or bind mounts.
    std::multimap<int, Path> folders_;
    std::map<std::string, int> watches_;  // by the folder's path

    // The folders above the roots, each with the next name on the way down.
    std::multimap<int, Path> ways_;

    StringSet blindness_;  // the causes that have been reported
    Confinement changes_;
};

}  // namespace ds
