#include "data/citations/link_tables.hpp"

#include <fmt/core.h>

#include <array>

#include "data/citations/date_column.hpp"
#include "data/tables/label_cell.hpp"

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
  const TableLayout& layout = table.layout();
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

std::string_view LinkTables::id_in(TableReader& table, std::size_t column) {
  std::string_view id = label_in(table, column, storage_);
  if (means_missing(id)) {
    table.refuse(fmt::format("the id is {}; give it, or remove the row", excerpt(id)));
  }
  if (sources_.arxiv_ids && !all_digits(id)) id = storage_ = bare_arxiv_id(id);
  const auto numeric = [](char letter) { return is_digit(letter) || letter == '.'; };
  if (!id.starts_with('0') || !std::ranges::all_of(id, numeric)) return id;
  while (id.size() > 1 && id[0] == '0' && id[1] != '.') id.remove_prefix(1);
  return id;
}

void LinkTables::add(const Row& row) {
  const graph::Node citing = papers_.add(row.citing);
  if (row.citing_day != undated) keep_earlier(network_.dates, citing, row.citing_day);
  if (row.cited.empty()) return;
  const graph::Node cited = papers_.add(row.cited);
  if (row.cited_day != undated) keep_earlier(cited_dates_, cited, row.cited_day);
  network_.links.push_back({citing, cited});
}

void LinkTables::read(InputFile& file) {
  const TableKind kind = edge_table_kind(sources_.link_columns);
  TableReader table(file, kind);
  const ColumnPair columns = edge_columns(table, sources_.link_columns, true, notes_);
  std::optional<OwnDates> own;
  if (!sources_.arxiv_ids && !sources_.dates) own.emplace(table, kind, sources_.date_order);
  std::array<Row, waiting_rows> ring;
  std::size_t rows = 0, lone = 0;
  for (; table.next(); ++rows) {
    Row& row = ring[rows % waiting_rows];
    if (rows >= waiting_rows) add(row);
    const bool linked = !means_missing(table.cells()[columns.second]);
    lone += linked ? 0 : 1;
    papers_.prefetch(row.citing = id_in(table, columns.first));
    papers_.prefetch(row.cited = linked ? id_in(table, columns.second) : std::string_view());
    if (own) row.citing_day = own->citing(table);
    if (own) row.cited_day = own->cited(table, row.citing_day);
  }
  for (std::size_t i = rows - std::min(rows, waiting_rows); i < rows; ++i)
    add(ring[i % waiting_rows]);
  if (rows == 0) table.refuse_header("the table has a header but no rows");
  if (lone == rows) table.refuse("no row has a cited paper; check the columns");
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
    const auto id = id_in(table, columns.first);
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
    if (day == undated && network_.undated_id.empty()) network_.undated_id = papers_[paper];
  }
  return std::move(network_);
}

}  // namespace netfit::data
