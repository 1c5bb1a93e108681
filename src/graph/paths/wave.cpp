#include "graph/paths/wave.hpp"

namespace netfit::graph {

void Wave::start(const Layout& layout, Node own_block) {
  layout_ = &layout;
  own_ = own_block;
  reached_.clear();
  is_reached_.assign(layout.lists().nodes(), false);
  widened_ = 0;
  reached_ends_ = 0;
}

void Wave::add(std::span<const Run> sources) {
  for (const Run& run : sources) {
    for (Node source = run.first; source < run.first + run.count && is_thin(); ++source) {
      reach(source);
      for (const Node offset : layout_->lists()[source]) reach(offset / row_words);
    }
  }
}

bool Wave::is_thin() const {
  constexpr std::size_t pulls_for_a_push = 8;
  return reached_ends_ * pulls_for_a_push < layout_->lists().ends();
}

std::uint64_t Wave::push(const Level& level) {
  kernels().push(level, reached_);
  for (const std::size_t end = reached_.size(); widened_ < end;) widen_once();
  const std::uint64_t sources = layout_->size_of(own_);
  std::uint64_t missing = sources * layout_->pairs_for_a_source(own_);
  for (const Node node : reached_) {
    if (node / block_size < own_) continue;
    const Row* const row = level.after + node;
    const std::uint64_t found = kernels().count_common(row, row, 1) - (block_size - sources);
    missing -= node / block_size == own_ ? found : 2 * found;
  }
  return missing;
}

void Wave::reach(Node node) {
  if (is_reached_[node]) return;
  is_reached_[node] = true;
  reached_.push_back(node);
  reached_ends_ += layout_->lists().degree(node);
}

void Wave::widen_once() {
  for (const Node offset : layout_->lists()[reached_[widened_++]]) reach(offset / row_words);
}

}  // namespace netfit::graph
