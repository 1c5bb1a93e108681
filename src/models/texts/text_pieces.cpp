#include "models/texts/text_pieces.hpp"

namespace netfit::models {
namespace {

/// For a size that the first piece reaches after `read` of the `words`.
std::size_t pieces_worth_measuring(std::size_t pieces, std::size_t words, std::size_t read,
                                   double size) {
  constexpr double costly_size = 512;
  // More pieces than hold each word twice hardly change the noise of their mean.
  constexpr std::size_t readings_of_a_word = 2;
  // The text had to go on, so every piece would read all of it.
  if (read > words) return 1;
  if (size < costly_size) return pieces;
  return std::min(pieces, readings_of_a_word * words / read + 1);
}

void add_measurements(graph::Measurements& sum, const graph::Measurements& piece) {
  std::ranges::transform(piece.values, sum.values, sum.values.begin(), std::plus{});
  auto& counts = sum.degree_counts;
  counts.resize(std::max(counts.size(), piece.degree_counts.size()));
  std::ranges::transform(piece.degree_counts, counts, counts.begin(), std::plus{});
}

}  // namespace

std::size_t TextPieces::measure(std::span<const graph::Node> text, Random stream,
                                const Request& request, Rows& records) {
  if (records_ != request.records) wanted_ = observables_in(records_ = request.records);
  if (sizes_.size() < request.at.size()) sizes_.resize(request.at.size());
  const std::size_t pieces = std::max<std::int64_t>(request.measuring.pieces, 1);
  const std::size_t words = std::min<std::size_t>(request.measuring.words, text.size());
  linker_.open({text, 0, text.size()}, static_cast<graph::Node>(request.at.back()));
  std::size_t reached = 0;
  for (const double size : request.at) {
    if (!linker_.read_until(static_cast<graph::Node>(size))) break;
    AtSize& at = sizes_[reached++];
    at.pieces = pieces_worth_measuring(pieces, words, linker_.words_read(), size);
    graph::measure_into(at.sum, linker_.view(), wanted_, request.threads,
                        sampling_of(request.measuring.sources, stream, linker_.view().nodes));
  }
  const std::span sizes(sizes_.data(), reached);
  for (std::size_t piece = 1; piece < pieces; ++piece) {
    add_piece({text.first(words), graph::start_of_piece(piece, pieces, words), words}, piece,
              Random(stream.next()), request, sizes);
  }
  for (const AtSize& at : sizes) {
    append_records(at.sum, wanted_, records, static_cast<double>(at.pieces));
  }
  return reached;
}

void TextPieces::add_piece(const graph::Passage& passage, std::size_t piece, Random stream,
                           const Request& request, std::span<AtSize> sizes) {
  const auto pieces = static_cast<std::size_t>(request.measuring.pieces);
  // Spreads those that are measured evenly over all.
  const auto is_measured = [&](const AtSize& at) { return piece * at.pieces % pieces < at.pieces; };
  while (!sizes.empty() && !is_measured(sizes.back())) sizes = sizes.first(sizes.size() - 1);
  if (sizes.empty()) return;
  linker_.open(passage, static_cast<graph::Node>(request.at[sizes.size() - 1]));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!is_measured(sizes[i])) continue;
    const auto size = static_cast<graph::Node>(request.at[i]);
    linker_.read_until(size);
    graph::measure_into(measured_, linker_.view(), wanted_, request.threads,
                        sampling_of(request.measuring.sources, stream, size));
    add_measurements(sizes[i].sum, measured_);
  }
}

}  // namespace netfit::models
