#include "models/output.hpp"

namespace netfit::models {

RecordMask records_of(const Outputs& outputs) {
  RecordMask mask = 0;
  for (const Output* output : outputs) mask |= mask_of(output->record);
  return mask;
}

Output listed_histogram(Output output, std::size_t width, std::size_t column) {
  output.read = [width, column](Row record, double size, Bounds bounds, Numbers& cells) {
    for (std::size_t bin = 1, i = 0; bin < bounds.size(); ++bin) {
      double count = 0;
      for (; i < record.size() && record[i] < static_cast<double>(bounds[bin]); i += width) {
        count += record[i + column];
      }
      cells.push_back(count / size);
    }
  };
  return output;
}

std::size_t Probe::offset(const Output* output) const {
  std::size_t cells = 0;
  for (const Output* other : outputs) {
    if (other == output) break;
    cells += other->is_histogram() ? std::max<std::size_t>(bounds.size(), 1) - 1 : 1;
  }
  return cells;
}

}  // namespace netfit::models
