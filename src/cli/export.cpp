#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/studies.hpp"
#include "core/csv_writer.hpp"
#include "core/suggest.hpp"
#include "store/results_file.hpp"

namespace netfit::cli {
namespace exporting {
namespace {

struct Arguments {
  std::string folder;
  std::optional<std::string> table;
};

std::size_t place_among(const std::vector<std::string>& tables, const std::string& table) {
  const auto found = std::ranges::find(tables, table);
  if (found != tables.end()) return found - tables.begin();
  throw InputError(fmt::format("this run has no table '{}'; {}", table, suggest(table, tables)));
}

void export_published(const std::filesystem::path& file, const std::string& table) {
  const store::ResultsFile results(file);
  place_among(results.table_names(), table);
  results.read(table, csv_sink(stdout));
}

void export_stored(store::Store& store, const std::filesystem::path& folder,
                   const std::string& table) {
  const study::Study study = stored_study(store, folder);
  const auto run = make_study_run(study, store);
  const store::Outputs outputs = run->outputs();
  std::vector<std::string> names;
  for (const auto& named : outputs.tables) names.push_back(named.name);
  const auto& chosen = outputs.tables[place_among(names, table)];
  show_notes({store.progress().state == store::State::finished
                  ? "results.h5 is missing or damaged, so this table comes from the journal; to "
                    "rebuild the file, use " +
                        resume_command({folder})
                  : "the run is unfinished; this is what it has so far"});
  chosen.write(csv_sink(stdout));
}

void export_table(const std::filesystem::path& folder, const std::string& table) {
  const auto file = folder / "results.h5";
  // A results file that was copied without its journal is still good to read.
  if (!store::holds_run(folder) && exists(file)) return export_published(file, table);
  auto store = store::Store::open_to_read(folder);
  show_notes(store.warnings());
  if (store.published()) return export_published(file, table);
  export_stored(store, folder, table);
}

}  // namespace
}  // namespace exporting

void add_export(Command& root) {
  const auto arguments = std::make_shared<exporting::Arguments>();
  Command command =
      root.subcommand("export", "Print a table of a finished or unfinished run as CSV",
                      "netfit export results/hybrid > summary.csv\n"
                      "netfit export results/hybrid replicates");
  command.required("DIR", "FOLDER", arguments->folder, "The run's folder");
  command.optional("TABLE", "NAME", arguments->table,
                   "summary (the default), replicates, degrees, residuals and so on");
  command.action([arguments] {
    exporting::export_table(run_folder(arguments->folder), arguments->table.value_or("summary"));
    return ExitStatus::done;
  });
}

}  // namespace netfit::cli
