#pragma once

#include "graph/word_linker.hpp"
#include "models/words/network_outputs.hpp"

namespace netfit::models {

/// Measures a written text from its start, or in the pieces that a request asks for. It keeps its
/// memory for the next text.
class TextPieces {
 public:
  /// Appends the records of the sizes that the text reaches, and returns how many those are.
  std::size_t measure(std::span<const graph::Node> text, Random stream, const Request& request,
                      Rows& records);

 private:
  struct AtSize {
    graph::Measurements sum;
    std::size_t pieces = 1;  ///< that are measured
  };

  void add_piece(const graph::Passage& passage, std::size_t piece, Random stream,
                 const Request& request, std::span<AtSize> sizes);

  RecordMask records_ = 0;
  std::vector<graph::Observable> wanted_;
  std::vector<AtSize> sizes_;
  graph::Measurements measured_;
  graph::WordLinker linker_;
};

}  // namespace netfit::models
