#include "models/texts/text_model.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/error.hpp"
#include "models/texts/text_pieces.hpp"

namespace netfit::models {
namespace {

std::string short_of_size(const Words& text, double size) {
  return fmt::format("the text has fewer than {:.0f} distinct words in its {}", size, text.size());
}

}  // namespace

TextModel::TextModel(Description description) : Model(of_networks(std::move(description))) {
  writes_text = true;
}

Evaluate TextModel::evaluator() const {
  return [write = writer()](Values values, Random stream, const Request& request, Rows& records) {
    if (request.at.empty()) return;
    // One for all the studies that a thread works on.
    thread_local Words text;
    thread_local TextPieces pieces;
    const Measuring& measuring = request.measuring;
    text.clear();
    write(values, stream,
          {static_cast<std::size_t>(measuring.pieces > 0 ? measuring.words : 0),
           static_cast<graph::Node>(request.at.back())},
          text);
    const std::size_t reached = pieces.measure(text, stream, request, records);
    const std::string cause =
        reached < request.at.size() ? short_of_size(text, request.at[reached]) : std::string();
    if (text.size() > most_words_kept) {
      text = Words();
      pieces = {};
    }
    if (!cause.empty()) throw Undefined(cause);
  };
}

Network TextModel::network(Values values, Random stream, std::int64_t size) const {
  const auto nodes = static_cast<graph::Node>(size);
  Words text;
  writer()(values, stream, {.distinct = nodes}, text);
  graph::WordLinker linker;
  linker.open({text, 0, text.size()}, nodes);
  if (!linker.read_until(nodes)) throw InputError(short_of_size(text, nodes));
  return {linker.take_edges()};
}

Cost text_cost(double nodes, double edges, double words, RecordMask records) {
  constexpr double microseconds_a_word = 0.02;
  return with_time({edges, words, "words"}, nodes, edges, records, microseconds_a_word * words);
}

Words text_of(const Model& model, Values values, Random stream, std::size_t words) {
  const auto* author = dynamic_cast<const TextModel*>(&model);
  if (author == nullptr) {
    throw InputError(model.name + " writes no text; give --size, or grow pitman-yor instead");
  }
  Words text;
  author->writer()(values, stream, {.words = words}, text);
  if (text.size() < words) {
    throw InputError(fmt::format("the text ends after {} words; ask for fewer", text.size()));
  }
  text.resize(words);
  return text;
}

void print_text(const Words& text, std::FILE* out) {
  constexpr std::size_t words_a_line = 12;
  std::string line;
  for (std::size_t written = 1; written <= text.size(); ++written) {
    const bool ends = written % words_a_line == 0 || written == text.size();
    fmt::format_to(std::back_inserter(line), "w{}{}", text[written - 1], ends ? '\n' : ' ');
    if (!ends) continue;
    if (std::fputs(line.c_str(), out) < 0) {
      throw Failure(std::string("cannot write the text: ") + std::strerror(errno));
    }
    line.clear();
  }
}

}  // namespace netfit::models
