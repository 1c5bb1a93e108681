#include "report/digest.hpp"

#include <set>
#include <utility>

namespace netfit::report {
namespace {

/// Figures of one kind; the first quantity is drawn in all its views even so.
constexpr std::size_t figure_budget = 12;
constexpr std::size_t rows_listed = 10;
constexpr std::size_t problems_listed = 5;
constexpr std::size_t least_points_for_heat = 12;

Texts quantities_in(const Table& chunk, const Texts& parameters) {
  const std::set<std::string> others{"n", "replicates", "rms", "problem", "unreachable_pairs"};
  Texts found;
  for (const auto& column : chunk.columns) {
    const std::string& name = column.name;
    if (others.contains(name) || std::ranges::count(parameters, name) > 0 ||
        name.ends_with("_sd") || name.ends_with("_sem") || name.starts_with("observed_")) {
      continue;
    }
    found.insert(name == "loss" ? found.begin() : found.end(), name);
  }
  return found;
}

/// Views of one kind, and their cells for each quantity.
struct Gallery {
  std::vector<Figure> Digest::*figures;
  std::vector<View> views;
  Texts quantities;
  std::vector<std::vector<Cell>> cells;  ///< [quantity * views + view]

  void open(Texts wanted) {
    if (views.empty()) return;
    wanted.resize(std::min(wanted.size(), std::max<std::size_t>(1, figure_budget / views.size())));
    quantities = wanted;
    for (std::size_t i = 0; i < quantities.size() * views.size(); ++i) {
      cells.emplace_back(views[i % views.size()].cells);
    }
  }

  void add(const Table& table, const Chunk& chunk) {
    std::vector<Numbers> values, errors;
    for (const auto& quantity : quantities) {
      values.push_back(results::numbers_in(table, quantity));
      errors.push_back(results::numbers_in(table, quantity + "_sem"));
    }
    std::vector<std::uint32_t> places;
    for (std::size_t view = 0; view < views.size(); ++view) {
      places.assign(chunk.rows(), View::nowhere);
      views[view].place(chunk, places);
      for (std::size_t i = 0; i < quantities.size(); ++i) {
        auto& filled = cells[i * views.size() + view];
        for (std::size_t row = 0; row < places.size(); ++row) {
          if (places[row] < filled.size()) filled[places[row]].add(values[i][row], errors[i][row]);
        }
      }
    }
  }
};

std::vector<Gallery> galleries_for(const Survey& survey, const Texts& quantities) {
  Gallery leader{&Digest::leader}, growth{&Digest::growth};
  Gallery curves{&Digest::curves}, heat_maps{&Digest::heat_maps};
  const std::size_t dimensions = survey.dimensions.size();
  const bool grows = survey.sizes.size() > 1 || (!survey.sizes.empty() && dimensions == 0);
  const bool few = survey.points == survey.first_points.size();
  if (!survey.sizes.empty()) leader.views.push_back(leader_view(survey));
  if (grows && few && dimensions > 0) growth.views.push_back(points_view(survey));
  for (std::size_t i = 0; i < dimensions; ++i) {
    if (grows && !few) growth.views.push_back(family_view(survey, i));
    curves.views.push_back(parameter_view(survey, i));
    if (!survey.grid && survey.points < least_points_for_heat) continue;
    for (std::size_t j = i + 1; j < dimensions; ++j)
      heat_maps.views.push_back(heat_view(survey, i, j));
  }
  Texts measured = quantities;
  std::erase(measured, "loss");
  leader.open(measured);
  growth.open(measured);
  curves.open(quantities);
  heat_maps.open(quantities);
  return {leader, growth, curves, heat_maps};
}

class SecondPass {
 public:
  SecondPass(const results::Run& run, const Survey& survey) : run_(run), survey_(survey) {}

  void add(const Table& table) {
    if (galleries_.empty()) {
      galleries_ = galleries_for(survey_, quantities_in(table, run_.parameters));
      digest_.rows = grid_of(table, {});
    }
    Chunk chunk{.sizes = results::numbers_in(table, "n"), .first_row = rows_};
    for (const auto& dimension : survey_.dimensions) {
      chunk.dimensions.push_back(results::numbers_in(table, dimension.name));
    }
    for (auto& gallery : galleries_) gallery.add(table, chunk);
    note_problems(table);
    note_rows(table, chunk);
    rows_ += chunk.rows();
  }

  Digest finish() {
    for (const auto& gallery : galleries_) {
      const std::size_t views = gallery.views.size();
      for (std::size_t i = 0; i < gallery.cells.size(); ++i) {
        (digest_.*gallery.figures)
            .push_back(
                gallery.views[i % views].draw(gallery.quantities[i / views], gallery.cells[i]));
      }
    }
    for (const auto& [loss, row] : listed_) digest_.rows.push_back(row);
    return digest_;
  }

 private:
  void note_problems(const Table& table) {
    const Column* column = table.find("problem");
    if (column == nullptr) return;
    const auto& problems = std::get<Texts>(column->cells);
    for (std::size_t row = 0; row < problems.size(); ++row) {
      if (problems[row].empty()) continue;
      const std::size_t point = (rows_ + row) / std::max<std::size_t>(1, survey_.sizes.size());
      if (std::exchange(last_troubled_, point) == point) continue;
      ++digest_.troubled_points;
      Texts& known = digest_.problems;
      if (known.size() < problems_listed && std::ranges::count(known, problems[row]) == 0) {
        known.push_back(problems[row]);
      }
    }
  }

  void note_rows(const Table& table, const Chunk& chunk) {
    const bool one_point = survey_.points == 1;
    const std::size_t most = one_point ? std::max(survey_.sizes.size(), rows_listed) : rows_listed;
    Numbers loss = results::numbers_in(table, "loss");
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < loss.size(); ++row) {
      if (std::isnan(loss[row])) loss[row] = infinity;
      const bool largest = survey_.sizes.empty() || chunk.sizes[row] == survey_.sizes.back();
      const bool room = listed_.size() < most || loss[row] < listed_.rbegin()->first;
      if (room && (largest || one_point)) rows.push_back(row);
    }
    if (rows.empty()) return;
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return loss[row]; });
    rows.resize(std::min(rows.size(), most));
    const Grid grid = grid_of(table, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) listed_.emplace(loss[rows[i]], grid[i + 1]);
    while (listed_.size() > most) listed_.erase(std::prev(listed_.end()));
  }

  const results::Run& run_;
  const Survey& survey_;
  std::vector<Gallery> galleries_;
  std::multimap<double, Texts> listed_;
  std::size_t rows_ = 0;
  std::size_t last_troubled_ = SIZE_MAX;
  Digest digest_;
};

}  // namespace

Digest digest_of(const results::Run& run, const Survey& survey) {
  SecondPass pass(run, survey);
  run.stream("summary", {}, [&](const Table& chunk) { pass.add(chunk); });
  return pass.finish();
}

}  // namespace netfit::report
