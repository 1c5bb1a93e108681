#include "data/citations/link_tables.hpp"

#include <fmt/core.h>

#include <array>

#include "data/citations/date_column.hpp"

namespace netfit::data {
namespace {

constexpr auto citing_date_names =
    std::to_array<std::string_view>({"creation", "citing date", "citing year", "date", "year"});
constexpr auto cited_date_names = std::to_array<std::string_view>({"cited date", "cited year"});
constexpr auto paper_date_names =
    std::to_array<std::string_view>({"date", "publication date", "earliest date", "published",
                                     "creation", "created", "year", "publication year"});
constexpr auto paper_id_names = std::to_array<std::string_view>(
    {"id", "paper id", "paper", "node id", "node", "arxiv id", "recid", "control number", "doi"});

/// The dates that the rows of an edge list carry themselves.
class OwnDates {
 public:
  OwnDates(const TableReader& table, const TableKind& kind, DateOrder order)
      : timespan_(table.column_named("timespan")) {
    const Header& header = table.layout().header;
    if (const auto at = find_column(header, citing_date_names)) citing_.emplace(*at, kind, order);
    if (const auto at = find_column(header, cited_date_names)) cited_.emplace(*at, kind, order);
    if (citing_) return;
    table.refuse_header(
        "nothing dates the papers; give --dates FILE or --arxiv-ids, or columns named citing_date "
        "and cited_date, or creation and timespan");
  }

  Day citing(TableReader& table) { return citing_->read(table); }

  Day cited(TableReader& table, Day citing) {
    if (cited_) return cited_->read(table);
    if (!timespan_ || citing == undated || means_missing(table.cells()[*timespan_])) return undated;
    const auto cell = table.cells()[*timespan_];
    if (const auto day = subtract_timespan(citing, cell)) return *day;
    table.refuse(fmt::format("the timespan {} is not like P2Y0M16D", excerpt(cell)));
  }

 private:
  std::optional<std::size_t> timespan_;
  std::optional<DateColumn> citing_, cited_;
};

void keep_earlier(std::vector<Day>& dates, graph::Node paper, Day day) {
  if (paper >= dates.size()) dates.resize(paper + 1, undated);
  dates[paper] = std::min(dates[paper], day);
}

TableKind date_table_kind(const ColumnChoice& choice) {
  return {.is_header = [choice](const Header& header) {
    if (has_chosen_names(header, choice)) return true;
    return find_column(header, paper_date_names) &&
           (find_column(header, paper_id_names) ||
            (header.size() == 2 && std::ranges::none_of(header, has_digit) && !header[1].empty()));
  }};
}

/// The id, then the date. The table is at its first row.
ColumnPair date_table_columns(TableReader& table, const ColumnChoice& choice) {
  const Layout& layout = table.layout();
  if (!choice.names.empty()) return chosen_columns(table, choice, "--date-columns");
  if (layout.header_known) {
    const std::size_t date = *find_column(layout.header, paper_date_names);
    return {find_column(layout.header, paper_id_names).value_or(1 - date), date};
  }
  if (layout.width < 2 || filled_width(table.cells()) > 2) {
    table.refuse_header(
        "cannot tell the ids and the dates; name those columns id and date, or "
        "give --date-columns ID,DATE");
  }
  const bool date_first = could_be_date(table.cells()[0]) && !all_digits(table.cells()[0]) &&
                          (all_digits(table.cells()[1]) || !could_be_date(table.cells()[1]));
  return date_first ? ColumnPair{1, 0} : ColumnPair{0, 1};
}

}  // namespace

std::string_view LinkTables::canonical(std::string_view id) {
  if (!all_digits(id)) {
    if (sources_.arxiv_ids) id = arxiv_storage_ = bare_arxiv_id(id);
    const std::size_t dot = id.find('.');
    if (!all_digits(id.substr(0, dot)) || (dot < id.size() && !all_digits(id.substr(dot + 1)))) {
      return composed(id, storage_);
    }
    if (id.ends_with(".0")) id.remove_suffix(2);  // an id that passed through a float
  }
  while (id.size() > 1 && id[0] == '0' && id[1] != '.') id.remove_prefix(1);
  return id;
}

void LinkTables::read(InputFile& file) {
  const TableKind kind = edge_table_kind(sources_.link_columns);
  TableReader table(file, kind);
  const ColumnPair columns = edge_columns(table, sources_.link_columns, true, notes_);
  std::optional<OwnDates> own;
  if (!sources_.arxiv_ids && !sources_.dates) own.emplace(table, kind, sources_.date_order);
  std::size_t rows = 0, lone = 0;
  for (; table.next(); ++rows) {
    const auto citing_id = table.cells()[columns.first], cited_id = table.cells()[columns.second];
    if (citing_id.empty()) table.refuse("the citing paper is empty; give its id");
    const graph::Node citing = papers_.add(canonical(citing_id));
    const Day citing_day = own ? own->citing(table) : undated;
    if (own) keep_earlier(network_.dates, citing, citing_day);
    if (means_missing(cited_id)) {
      ++lone;
      continue;
    }
    const graph::Node cited = papers_.add(canonical(cited_id));
    if (own) keep_earlier(cited_dates_, cited, own->cited(table, citing_day));
    network_.links.push_back({citing, cited});
  }
  if (rows == 0) table.refuse_header("the table has a header but no rows");
  if (lone > 0)
    notes_.push_back(fmt::format("{}: rows without a cited paper: {}", file.name(), lone));
}

void LinkTables::read_date_table(InputFile& file) {
  const TableKind kind = date_table_kind(sources_.date_columns);
  TableReader table(file, kind);
  if (!table.next()) table.refuse_header("the table has a header but no rows");
  const ColumnPair columns = date_table_columns(table, sources_.date_columns);
  DateColumn column(columns.second, kind, sources_.date_order);
  std::size_t unlinked = 0, conflicts = 0;
  do {
    const Day day = column.read(table);
    const auto id = canonical(table.cells()[columns.first]);
    if (id.empty()) table.refuse("the id is empty; give it, or remove the row");
    const auto paper = sources_.keep_unlinked ? papers_.add(id) : papers_.find(id);
    if (!paper) {
      ++unlinked;
      continue;
    }
    const Day known = *paper < network_.dates.size() ? network_.dates[*paper] : undated;
    if (known != undated && day != undated && day != known) ++conflicts;
    keep_earlier(network_.dates, *paper, day);
  } while (table.next());
  table.note_title(notes_);
  if (unlinked > 0) {
    notes_.push_back(
        fmt::format("{}: rows left out, of papers that no link names: {} "
                    "(--keep-unlinked counts them as uncited papers)",
                    file.name(), unlinked));
  }
  if (conflicts > 0) {
    notes_.push_back(
        fmt::format("{}: rows that give a paper another date: {} (the earliest counts)",
                    file.name(), conflicts));
  }
}

CitationNetwork LinkTables::finish() {
  network_.linked_papers = papers_.size();
  if (date_table_) read_date_table(*date_table_);
  network_.resize(papers_.size());
  for (graph::Node paper = 0; paper < papers_.size(); ++paper) {
    Day& day = network_.dates[paper];
    if (sources_.arxiv_ids && day == undated) day = arxiv_date(papers_[paper]);
    if (paper < cited_dates_.size() && day == undated) day = cited_dates_[paper];
  }
  return std::move(network_);
}

}  // namespace netfit::data
