#include <fmt/core.h>
#include <glob.h>

#include "data/input_file.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
std::filesystem::path FileResolver::locate(const Field& field, const std::string& file) const {
  std::filesystem::path typed = file;
  std::filesystem::path beside = folder / typed;
  std::error_code unreachable;
  const bool is_beside = exists(beside, unreachable);
  // On the command line, people also complete paths from where they stand.
  if (field.location().line == 0 && exists(typed, unreachable)) {
    if (!is_beside) return typed;
    if (!equivalent(typed, beside, unreachable)) {
      field.refuse(fmt::format("both {} and {} exist; give the full path of the one you mean",
                               typed.string(), beside.string()));
    }
  }
  if (!is_beside) {
    field.refuse(
        fmt::format("{} names {}, which does not exist; paths start from the study's folder",
                    field.name(), beside.string()));
  }
  return beside;
}

Texts FileResolver::expand(const Field& field) const {
  const std::string& pattern = field.text();
  std::error_code unreachable;
  const bool plain = pattern.find_first_of("*?[") == std::string::npos;
  if (plain || manifest != nullptr || exists(folder / pattern, unreachable)) return {pattern};
  // The study's folder is no pattern, whatever its name.
  const std::string base = pattern.starts_with('/') ? "" : (folder / "").string();
  std::string escaped;
  for (const char letter : base)
    escaped += letter == '/' ? std::string{letter} : std::string{'\\', letter};
  Texts files;
  const auto match = [&](const std::string& whole, std::size_t skipped) {
    glob_t found{};
    if (glob(whole.c_str(), GLOB_NOSORT, nullptr, &found) == 0) {
      for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
        files.emplace_back(path + skipped);
    }
    globfree(&found);
  };
  match(escaped + pattern, base.size());
  if (files.empty() && field.location().line == 0) match(pattern, 0);
  if (files.empty()) {
    field.refuse(fmt::format("no file matches {}; paths start from the study's folder",
                             (folder / pattern).string()));
  }
  std::ranges::sort(files);
  return files;
}

std::string FileResolver::attach(const Field& field, const std::string& role, Study& study) const {
  return attach(field, field.text(), role, study);
}

std::string FileResolver::attach(const Field& field, const std::string& name,
                                 const std::string& role, Study& study) const {
  if (manifest != nullptr) {
    const auto found = manifest->attachments.find(role);
    if (found == manifest->attachments.end()) field.refuse("the run lacks its copy of this file");
    study.attachments[role] = found->second;
    return name;
  }
  const auto file = locate(field, name);
  study.attachments[role] = field.placed([&] { return data::read_file(file); });
  return file.string();
}

}  // namespace netfit::study
