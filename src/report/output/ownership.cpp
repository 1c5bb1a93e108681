#include "report/output/ownership.hpp"

#include <fmt/core.h>

#include <sstream>

#include "core/complain.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "report/output/output.hpp"
#include "report/text.hpp"
#include "store/file.hpp"
#include "store/store.hpp"

namespace netfit::report {
namespace {

namespace fs = std::filesystem;

/// Has a line for each file that netfit wrote; a file without its line is the user's.
constexpr std::string_view list_name = ".written", list_header = "netfit figures 1\n";
constexpr std::string_view page_name = "report.html", record_start = "<!-- netfit page 1 of ",
                           record_end = "-->\n";

std::string list_line(const std::string& name, std::string_view bytes) {
  return fmt::format("{:016x} {}\n", hash_bytes(bytes), name);
}

bool holds_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

/// Ends a file, and vouches for the text before it and for the data that this draws.
std::string checksum_line(std::string_view text, std::string_view data = "") {
  return fmt::format("# netfit checksum {:016x}\n", hash_bytes(text, hash_bytes(data)));
}

bool is_unchanged(std::string_view text, std::string_view ending, std::string_view data = "") {
  const auto body = text.substr(0, text.rfind("# netfit checksum "));
  return text.substr(body.size()) == checksum_line(body, data).append(ending);
}

void set_aside(const fs::path& file) {
  if (file.empty() || !store::is_present(file)) return;
  const fs::path aside =
      file.string() + store::free_suffix(file.parent_path(), {file.filename()}, "old");
  store::rename_file(file, aside);
  note(fmt::format("{} may hold changes of yours, so it is now {}", file.string(), aside.string()));
}

std::string source_line(const PageSource& source) {
  return fmt::format("{}{}\n", record_start, source.id);
}
std::string completion_line(std::uint64_t results) {
  return fmt::format("\ncomplete for results {:016x} with", results);
}

/// 0.1.0 left no record in its pages, so only their text tells whose they are.
bool is_first_release_page(const std::string& html, const std::string& wanted) {
  if (!holds_text(html, " · netfit</title>") || holds_text(html, record_start)) return false;
  std::istringstream lines(wanted);
  for (std::string line; std::getline(lines, line);) {
    if (!holds_text(html, html_text(line))) return false;
  }
  return true;
}

}  // namespace

std::set<std::string> install_figures(const Files& fresh, const fs::path& folder) {
  store::create_folder(folder);
  const std::string listed = file_bytes(folder / list_name);
  std::string list(list_header);
  std::set<std::string> changed, kept;
  std::vector<fs::path> ours;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!fresh.contains(name) && !holds_text(listed, ' ' + name + '\n')) continue;
    const bool plain = is_regular_file(entry.symlink_status());
    const std::string line = plain ? list_line(name, file_bytes(entry.path())) : "";
    if (plain && (holds_text(listed, line) ||
                  (fresh.contains(name) && line == list_line(name, fresh.at(name))))) {
      list += line;
      ours.push_back(entry.path());
    } else {
      changed.insert(entry.path().stem());
    }
  }
  for (const auto& [name, bytes] : fresh) list += list_line(name, bytes);
  // Old and new lines go first, so that after a crash no file of ours passes for the user's.
  replace_file(folder / list_name, list);
  for (const auto& [name, bytes] : fresh) {
    const std::string figure = fs::path(name).stem();
    if (changed.contains(figure)) {
      kept.insert(figure);
    } else {
      replace_file(folder / name, bytes);
    }
  }
  for (const auto& file : ours) {
    if (!fresh.contains(file.filename()) && !changed.contains(file.stem())) fs::remove(file);
  }
  return kept;
}

void check_page_place(const PageSource& source, const fs::path& out) {
  std::error_code absent;
  const bool home = fs::equivalent(source.folder, out, absent);
  if (!home && store::holds_run(out)) {
    throw InputError(fmt::format(
        "{} is the folder of a run, and holds only that run's report; choose another with --out",
        out.string()));
  }
  const fs::path file = out / page_name;
  if (!store::is_present(file)) return;
  const std::string html = is_regular_file(file) ? file_bytes(file) : "";
  if (is_first_release_page(html, home ? "" : source.text)) return;
  const bool unchanged = is_unchanged(html, record_end);
  if (unchanged && (home || holds_text(html, source_line(source)))) return;
  const char* fault = unchanged || is_first_release_page(html, "") ? "reports on something else"
                      : holds_text(html, record_start) ? "was changed since netfit wrote it"
                                                       : "was not written by netfit";
  throw InputError(
      fmt::format("{} {}, so it is kept; move it away, or choose another folder with --out",
                  file.string(), fault));
}

void install_page(std::string html, const PageSource& source, const Files* complete,
                  const fs::path& out) {
  html += source_line(source);
  if (complete != nullptr) {
    html += completion_line(source.results);
    for (const auto& [name, bytes] : *complete) html += ' ' + name;
    html += '\n';
  }
  if (!holds_text(file_bytes(out / page_name), record_start)) set_aside(out / page_name);
  replace_file(out / page_name, html + checksum_line(html).append(record_end));
}

bool is_current(const fs::path& out, std::uint64_t results) {
  const std::string html = file_bytes(out / page_name), line = completion_line(results);
  const std::size_t at = html.rfind(line);
  std::istringstream names(at == std::string::npos ? "" : html.substr(at + line.size()));
  std::string name;
  while (names >> name && exists(out / "figures" / name)) continue;
  return name == "#";
}

void install_script(const fs::path& script_file, const std::string& script,
                    const fs::path& data_file, const std::string& data) {
  if (!is_unchanged(file_bytes(script_file), "", file_bytes(data_file))) {
    set_aside(script_file);
    set_aside(data_file);
  }
  if (!data.empty()) replace_file(data_file, data);
  replace_file(script_file, script + checksum_line(script, data));
}

}  // namespace netfit::report
