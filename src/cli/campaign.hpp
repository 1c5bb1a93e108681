#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <optional>

#include "engine/engine.hpp"
#include "study/study.hpp"
#include "sweep/study_run.hpp"

namespace netfit::cli {

/// The studies of one `run` or `resume`, from opening their folders to printing what they found.
class Campaign {
 public:
  /// Without a study, the one that the folder holds is continued.
  void add(const std::filesystem::path& folder, std::optional<study::Study> study);

  ExitStatus run(engine::Master& master, const engine::Options& options);

  /// After run(), so that drawing keeps no worker waiting. False if a stop cut it short.
  bool write_reports() const;

 private:
  struct Member {
    std::filesystem::path folder;
    std::optional<study::Study> study;
    bool resumed = false;
    std::optional<store::Store> store;
    std::unique_ptr<sweep::StudyRun> run;  ///< while unfinished
  };

  void open_folders();
  static void open(Member& member, store::LeaseWatcher& watcher);
  void begin(Member& member);
  void save(store::State state);
  void complete(Member& member);
  void conclude(Member& member, const std::string& findings);
  ExitStatus stop();
  void compare_fits() const;

  std::list<Member> members_;
  bool problems_ = false;
};

}  // namespace netfit::cli
