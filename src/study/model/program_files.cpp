#include "study/model/program_files.hpp"

#include <fmt/core.h>

#include <cctype>

#include "models/program/workplace.hpp"

namespace netfit::study {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_program_bytes = 100'000'000;
constexpr std::size_t most_program_files = 1000;
constexpr std::string_view file_role = "program/";
constexpr const char* folder_role = "program-folder";

bool is_file(const fs::path& path) {
  std::error_code unreachable;
  return is_regular_file(path, unreachable);
}

bool holds_word(std::string_view text, std::string_view word) {
  const auto joins = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    if (!joins(at - 1) && !joins(at + word.size())) return true;
  }
  return false;
}

/// Finds the files of a program.
class ProgramFiles {
 public:
  ProgramFiles(const Field& model, models::Program& program) : model_(model), program_(program) {}

  void add_command() {
    for (std::string& word : program_.command) {
      const bool first = &word == &program_.command.front();
      const bool module = !first && *(&word - 1) == "-m";
      const fs::path path = program_.folder / (module ? word + ".py" : word);
      if (!is_file(path)) continue;
      const bool absolute = fs::path(word).is_absolute();
      // A link to an interpreter, as in a virtual environment, works only where it is.
      if (first && is_symlink(path) && !is_inside(canonical(path))) {
        word = path.lexically_normal();
      } else if (!absolute || is_inside(path)) {
        add_with_modules(path);
        if (absolute || first) word = "./" + name_of(path);
      }
    }
  }

  void add_listed(const fs::path& path) {
    if (!is_directory(path)) return add(path);
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && entry.path().extension() != ".pyc") add(entry.path());
    }
  }

 private:
  std::string name_of(const fs::path& path) const {
    const fs::path folder = weakly_canonical(absolute(path).parent_path());
    const fs::path typed = absolute(path).lexically_normal().lexically_relative(program_.folder);
    return *typed.begin() != ".." ? typed
                                  : (folder / path.filename()).lexically_relative(program_.folder);
  }
  bool is_inside(const fs::path& path) const { return !name_of(path).starts_with("../"); }

  void add(const fs::path& path) {
    if (program_.files.contains(name_of(path))) return;
    bytes_ += file_size(path);
    if (bytes_ > most_program_bytes || program_.files.size() == most_program_files) {
      model_.refuse(
          fmt::format("with {}, the program's files pass {} MB or {} files, and a run keeps a copy "
                      "of them; move "
                      "it out of the study's folder, and name it by its full path",
                      path.string(), most_program_bytes / 1'000'000, most_program_files));
    }
    auto bytes = models::bytes_of_file(path);
    if (!bytes) model_.refuse(fmt::format("cannot read {}; check its permissions", path.string()));
    program_.files[name_of(path)] = std::move(*bytes);
  }

  /// With the scripts and Python packages beside it that it names. Files of other kinds could be
  /// its output.
  void add_with_modules(const fs::path& path) {
    constexpr std::array scripts{".py", ".R",  ".r", ".jl",  ".sh", ".pl",
                                 ".rb", ".js", ".m", ".lua", ".awk"};
    if (program_.files.contains(name_of(path))) return;
    add(path);
    const std::string& text = program_.files.at(name_of(path));
    if (text.find('\0') != std::string::npos) return;
    for (const auto& entry : fs::directory_iterator(path.parent_path())) {
      const fs::path& other = entry.path();
      const bool imported = path.extension() == ".py" && imports(text, other.stem().string());
      if (is_file(other / "__init__.py") && imported) add_listed(other);
      if (!is_file(other) || std::ranges::count(scripts, other.extension().string()) == 0) continue;
      if ((imported && other.extension() == ".py") || holds_word(text, other.filename().string())) {
        add_with_modules(other);
      }
    }
  }

  /// Whether a line has both the word `import` and the name.
  static bool imports(std::string_view text, const std::string& name) {
    for (std::size_t at = 0; (at = text.find("import", at)) != std::string_view::npos; ++at) {
      const std::size_t first = text.rfind('\n', at) + 1;
      if (holds_word(text.substr(first, text.find('\n', at) - first), name)) return true;
    }
    return false;
  }

  const Field& model_;
  models::Program& program_;
  std::uintmax_t bytes_ = 0;
};

void take_copies(const Field& model, const store::Manifest& manifest, models::Program& program) {
  for (const auto& [role, bytes] : manifest.attachments) {
    if (role == folder_role) program.folder = bytes;
    if (role.starts_with(file_role)) program.files[role.substr(file_role.size())] = bytes;
  }
  if (program.folder.empty()) model.refuse("the run lacks its copy of the program");
}

}  // namespace

void attach_program(const Field& model, const FileResolver& files, models::Program& program,
                    Study& study) {
  if (files.manifest != nullptr) {
    take_copies(model, *files.manifest, program);
  } else {
    program.folder = canonical(files.folder.empty() ? "." : files.folder);
    ProgramFiles found(model, program);
    found.add_command();
    if (const auto listed = model.find("files")) {
      for (const Field& item : listed->items()) found.add_listed(files.locate(item, item.text()));
    }
  }
  study.attachments[folder_role] = program.folder;
  for (const auto& [name, bytes] : program.files)
    study.attachments[std::string(file_role) + name] = bytes;
}

}  // namespace netfit::study
