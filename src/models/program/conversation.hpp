#pragma once

#include "models/program/answer.hpp"
#include "models/program/child.hpp"

namespace netfit::models {

/// One task of a program.
struct Question {
  Values values;
  std::uint32_t seed = 0;
  Row at;                 ///< for numbers
  std::int64_t size = 0;  ///< nodes or distinct words; 0 for none
  std::size_t words = 0;  ///< the least length of a text; 0 for any
};

/// Below 2^31, which every language's generator takes.
inline std::uint32_t seed_from(Random stream) {
  return static_cast<std::uint32_t>(stream.next() >> 33);
}

/// Asks one process of a program, which it starts when needed and again after a failure. For one
/// thread.
class Conversation {
 public:
  Conversation(const Model& model, const Program& program) : model_(model), program_(program) {}

  /// Throws Undefined if the program says so, and Failure.
  Answer ask(const Question& question);
  /// As Model::try_out(). The process is left for the model's next conversation.
  void try_out(const Trial& trial);

 private:
  Answer answer_to(const Question& question, const std::function<void(double)>& while_waiting);
  void write_line(const Question& question);
  bool answers_twice_alike(Question question, const Trial& trial);

  const Model& model_;
  const Program& program_;
  std::unique_ptr<Child> child_;
  std::string line_;
};

}  // namespace netfit::models
