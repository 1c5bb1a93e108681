#include "data/citations/table_papers.hpp"

#include "data/citations/paper_ids.hpp"
#include "data/tables/label_cell.hpp"

namespace netfit::data {
namespace {

/// Comes before each of the several ids of a paper. No table holds it.
constexpr std::string_view id_mark("\0", 1);

std::string_view without_leading_zeros(std::string_view id) {
  const auto numeric = [](char letter) { return is_digit(letter) || letter == '.'; };
  if (!id.starts_with('0') || !std::ranges::all_of(id, numeric)) return id;
  while (id.size() > 1 && id[0] == '0' && id[1] != '.') id.remove_prefix(1);
  return id;
}

}  // namespace

std::string_view TablePapers::spell(const TableReader& table, std::string_view cell) {
  if (is_plain_number(cell)) return cell;
  const std::string_view id = plain_label(table, cell, label_);
  if (all_digits(id)) return without_leading_zeros(id);
  if (arxiv_ids_) return without_leading_zeros(spelt_ = bare_arxiv_id(id));
  const auto several = ids_of_one_paper(id);
  if (several.empty()) return without_leading_zeros(spelt_ = bare_id(id));
  spelt_.clear();
  for (const auto one : several) (spelt_ += id_mark) += bare_id(one);
  return spelt_;
}

graph::Node TablePapers::add(std::string_view spelt) {
  if (!spelt.starts_with(id_mark.front())) return ids.add(spelt);
  spelt.remove_prefix(1);
  const graph::Node paper = ids.add(take_until(spelt, id_mark));
  while (!spelt.empty()) {
    const graph::Node other = ids.add(take_until(spelt, id_mark));
    while (earlier_ids_.size() < ids.size()) {
      earlier_ids_.push_back(static_cast<graph::Node>(earlier_ids_.size()));
    }
    const graph::Node one = first_id(paper), another = first_id(other);
    earlier_ids_[std::max(one, another)] = std::min(one, another);
  }
  return paper;
}

std::optional<graph::Node> TablePapers::find(std::string_view spelt) const {
  if (!spelt.starts_with(id_mark.front())) return ids.find(spelt);
  for (spelt.remove_prefix(1); !spelt.empty();) {
    if (const auto paper = ids.find(take_until(spelt, id_mark))) return paper;
  }
  return {};
}

graph::Node TablePapers::first_id(graph::Node paper) {
  if (paper >= earlier_ids_.size()) return paper;
  while (earlier_ids_[paper] != paper) {
    earlier_ids_[paper] = earlier_ids_[earlier_ids_[paper]];
    paper = earlier_ids_[paper];
  }
  return paper;
}

void TablePapers::date(graph::Node paper, Period period) {
  if (paper >= network.dates.size()) network.dates.resize(paper + 1);
  network.dates[paper] = std::min(network.dates[paper], period);
}

void TablePapers::merge_ids() {
  if (earlier_ids_.empty()) return;
  for (graph::Node id = 0; id < earlier_ids_.size(); ++id) {
    const graph::Node paper = first_id(id);
    if (paper == id) continue;
    date(paper, network.dates[id]);
    network.standings[paper] = std::min(network.standings[paper], network.standings[id]);
    network.standings[id] = Standing::no_record;
  }
  for (auto& link : network.links) link = {first_id(link.from), first_id(link.to)};
}

}  // namespace netfit::data
