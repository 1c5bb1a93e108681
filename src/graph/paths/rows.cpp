#include "graph/paths/rows.hpp"

#include <sys/mman.h>

#include <new>

namespace netfit::graph {

Row* RowBuffer::reserve(std::size_t count) {
  if (count <= capacity_) return rows_.get();
  const bool large = count * sizeof(Row) >= huge_page_bytes / 4;
  const std::size_t unit = large ? huge_page_bytes : sizeof(Row);
  const std::size_t bytes = (count * sizeof(Row) + unit - 1) / unit * unit;
  capacity_ = 0;
  rows_.reset();
  rows_.reset(static_cast<Row*>(std::aligned_alloc(unit, bytes)));
  if (!rows_) throw std::bad_alloc();
  capacity_ = bytes / sizeof(Row);
#ifdef MADV_HUGEPAGE
  if (large) madvise(rows_.get(), bytes, MADV_HUGEPAGE);
#endif
  return rows_.get();
}

}  // namespace netfit::graph
