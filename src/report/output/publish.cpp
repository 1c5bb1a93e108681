#include <fmt/core.h>

#include <set>
#include <sstream>
#include <utility>

#include "core/csv_writer.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "report/drawing/drawing.hpp"
#include "report/output/output.hpp"
#include "store/file.hpp"

namespace netfit::report {
namespace {

namespace fs = std::filesystem;

/// The bytes of each file of figures/, by its name.
using Files = std::map<std::string, std::string>;

/// Has a line for each file that netfit wrote; a file without its line is the user's.
constexpr std::string_view ledger_name = ".written";
constexpr std::string_view ledger_header = "netfit figures 1\n";

std::string ledger_line(const std::string& name, std::string_view bytes) {
  return fmt::format("{:016x} {}\n", hash_bytes(bytes), name);
}

/// Ends a page whose figures were all drawn, and names their files.
std::string completion_note(std::uint64_t results) {
  return fmt::format("<!-- complete for results {:016x} with", results);
}

/// Draws as much as can be drawn, and returns why not all of it.
std::optional<std::string> draw_all(Page& page, const fs::path& folder) {
  Texts scripts, networks;
  for (auto& section : page.sections) {
    for (auto& figure : std::exchange(section.figures, {})) {
      if (!prune(figure)) continue;
      section.figures.push_back(figure);
      const std::string& name = figure.name;
      if (!figure.network.empty()) {
        replace_file(folder / (name + ".gv"), figure.network);
        networks.push_back(folder / name);
        continue;
      }
      replace_file(folder / (name + ".csv"), to_csv(data_of(figure)));
      scripts.push_back(name + ".gp");
      replace_file(folder / scripts.back(),
                   gnuplot_script(figure, name + ".csv", {name + ".svg", name + ".pdf"}));
    }
  }
  try {
    if (!scripts.empty()) run_gnuplot(folder, scripts);
    for (const auto& stem : networks) run_graphviz(stem + ".gv", {stem + ".svg", stem + ".pdf"});
  } catch (const Failure& failure) {
    return failure.what();
  }
  return std::nullopt;
}

/// Leaves out a picture that a failing program began and did not end.
Files finished_files(const fs::path& folder) {
  Files files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::string bytes = file_bytes(entry.path());
    const auto extension = entry.path().extension();
    const char* ending = extension == ".svg" ? "</svg>" : extension == ".pdf" ? "%%EOF" : "";
    if (bytes.rfind(ending) != std::string::npos) files[entry.path().filename()] = std::move(bytes);
  }
  return files;
}

struct Ownership {
  std::string ledger;               ///< the lines of the files that are as netfit left them
  std::set<std::string> untouched;  ///< their names
  std::set<std::string> restyled;   ///< figures with a file that netfit did not leave so
};

Ownership ownership_of(const fs::path& folder, const Files& fresh) {
  const std::string ledger = file_bytes(folder / ledger_name);
  Ownership ownership;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool known = fresh.contains(name) || ledger.find(' ' + name + '\n') != std::string::npos;
    if (!known || !entry.is_regular_file()) continue;
    const std::string line = ledger_line(name, file_bytes(entry.path()));
    if (ledger.find(line) == std::string::npos) {
      ownership.restyled.insert(entry.path().stem());
    } else {
      ownership.ledger += line;
      ownership.untouched.insert(name);
    }
  }
  return ownership;
}

/// Returns the figures that were kept.
Texts install(const Files& fresh, const fs::path& folder, Restyled restyled) {
  const Ownership old = ownership_of(folder, fresh);
  const auto changed = [&](const fs::path& name) { return old.restyled.contains(name.stem()); };
  std::set<std::string> kept;
  std::string ledger = std::string(ledger_header) + old.ledger;
  for (const auto& [name, bytes] : fresh) {
    if (restyled == Restyled::keep && changed(name)) kept.insert(fs::path(name).stem());
    ledger += ledger_line(name, bytes);
  }
  // Old and new lines go first, so that after a crash no file of ours passes for the user's.
  replace_file(folder / ledger_name, ledger);
  for (const auto& [name, bytes] : fresh) {
    if (!kept.contains(fs::path(name).stem())) replace_file(folder / name, bytes);
  }
  for (const auto& name : old.untouched) {
    if (!fresh.contains(name) && !changed(name)) fs::remove(folder / name);
  }
  return {kept.begin(), kept.end()};
}

}  // namespace

Texts publish(Page page, const fs::path& out, Restyled restyled) {
  store::create_folder(out / "figures");
  const TemporaryFolder scratch;
  const auto trouble = draw_all(page, scratch.path);
  const Files files = finished_files(scratch.path);
  Texts kept = install(files, out / "figures", restyled);

  if (trouble)
    page.warnings.push_back("Figures are missing (" + *trouble + "). Run netfit report again.");
  for (const auto& name : kept) {
    page.warnings.push_back("You changed the files figures/" + name +
                            ".*, so they were kept and may show earlier results. The picture on "
                            "this page is up to date.");
  }
  std::map<std::string, std::string> pictures;
  std::string note = completion_note(page.results);
  for (const auto& [name, bytes] : files) {
    if (name.ends_with(".svg")) pictures[fs::path(name).stem()] = bytes;
    note += ' ' + name;
  }
  replace_file(out / "report.html", to_html(page, pictures) + (trouble ? "" : note + " -->\n"));
  if (trouble) throw Failure("cannot draw the figures: " + *trouble);
  return kept;
}

bool is_current(const fs::path& out, std::uint64_t results) {
  const std::string html = file_bytes(out / "report.html"), note = completion_note(results);
  const std::size_t at = html.rfind(note);
  std::istringstream names(at == std::string::npos ? "" : html.substr(at + note.size()));
  std::string name;
  while (names >> name && exists(out / "figures" / name)) continue;
  return name == "-->";
}

}  // namespace netfit::report
