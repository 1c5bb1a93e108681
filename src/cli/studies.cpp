#include "cli/studies.hpp"

#include <fmt/core.h>

#include "core/complain.hpp"
#include "core/shell.hpp"
#include "fit/fit.hpp"
#include "loss/comparison.hpp"
#include "sweep/sweep.hpp"

namespace netfit::cli {

void StudyFiles::add_to(CLI::App& command) {
  command.add_option("STUDY", files, "Study files (YAML)")->type_name("FILE")->required();
  command
      .add_option("--set", overrides,
                  "Change a key of each study, such as parameters.mu=0.05; may be repeated")
      ->type_name("KEY=VALUE");
}

std::vector<study::Study> StudyFiles::load() const {
  std::vector<study::Study> studies;
  for (const auto& file : files) {
    const study::Study& study = studies.emplace_back(study::load(file, overrides));
    try {
      if (study.fit) fit::validate(study);
    } catch (const InputError& error) {
      throw InputError(file, study.fit->line, error.what());
    }
    show_notes(study.notes);
    // A fit gives these among its findings.
    if (study.objective && !study.fit) show_notes(loss::Comparison(*study.objective).notes());
  }
  return studies;
}

std::unique_ptr<sweep::StudyRun> make_study_run(const study::Study& study, store::Store& store) {
  return study.fit ? fit::make_run(study, store) : sweep::make_run(study, store);
}

std::filesystem::path run_folder(const std::string& argument) {
  std::filesystem::path path = argument;
  if (path.filename() != "checkpoint.yaml" || is_directory(path)) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

study::Study stored_study(const store::Store& store, const std::filesystem::path& folder) {
  if (!store.manifest()) {
    throw InputError(fmt::format("{} holds no record of its study; {}", folder.string(),
                                 store.size() == 0 ? "start it with `netfit run STUDY.yaml`"
                                                   : "run the study in another folder"));
  }
  try {
    return study::from_manifest(*store.manifest());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", folder.string(), error.what()));
  }
}

std::string resume_command(const std::vector<std::filesystem::path>& folders) {
  std::string command = "netfit resume";
  for (const auto& folder : folders)
    command += ' ' + shell_word((folder / "checkpoint.yaml").string());
  return command;
}

void show_notes(const std::vector<std::string>& notes) {
  for (const auto& text : notes) note(text);
}

}  // namespace netfit::cli
