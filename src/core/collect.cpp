#include "core/collect.hpp"

namespace netfit {

TableSink collect_into(Table& whole) {
  return [&whole](const Table& chunk) {
    if (whole.columns.empty()) {
      whole = chunk;
      return;
    }
    for (std::size_t i = 0; i < chunk.columns.size(); ++i) {
      std::visit(
          [&]<class Cells>(Cells& cells) {
            const auto& more = std::get<Cells>(chunk.columns[i].cells);
            cells.insert(cells.end(), more.begin(), more.end());
          },
          whole.columns[i].cells);
    }
  };
}

}  // namespace netfit
