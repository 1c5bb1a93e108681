#include "models/program/conversation.hpp"

#include <fmt/core.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "core/complain.hpp"
#include "core/numbers.hpp"

namespace netfit::models {
namespace {

/// Puts `child` in the place of the model's spare process, and returns that. A worker rebuilds its
/// model, and finds here the process of the trial: some programs take long to start.
std::unique_ptr<Child> swap_spare(const Model& model, const Program& program,
                                  std::unique_ptr<Child> child) {
  static std::mutex mutex;
  static std::string owner;
  static std::unique_ptr<Child> spare;
  const std::lock_guard lock(mutex);
  const std::string name = program.folder.string() + '\n' + model.identity();
  if (child) owner = name;
  return owner == name ? std::exchange(spare, std::move(child)) : nullptr;
}

/// Whole numbers stay whole, so that a program may count with them.
void append_json(std::string& line, double value) {
  if (value == std::floor(value) && std::abs(value) < 0x1p53) {
    line += std::to_string(static_cast<std::int64_t>(value));
  } else {
    append_number(line, value);
  }
}

struct TrialStopped {};

}  // namespace

// Names hold only letters, digits and underscores, so nothing needs escaping.
void Conversation::write_line(const Question& question) {
  line_ = R"({"parameters": {)";
  for (std::size_t i = 0; i < question.values.size(); ++i) {
    line_.append(i == 0 ? "\"" : ", \"").append(model_.parameters[i].name).append("\": ");
    append_json(line_, question.values[i]);
  }
  line_.append(R"(}, "seed": )").append(std::to_string(question.seed));
  if (question.size > 0) line_.append(R"(, "size": )").append(std::to_string(question.size));
  if (question.words > 0) line_.append(R"(, "words": )").append(std::to_string(question.words));
  for (std::size_t i = 0; i < question.at.size(); ++i) {
    line_ += i == 0 ? ", \"" + model_.over + "\": [" : ", ";
    append_json(line_, question.at[i]);
  }
  line_ += question.at.empty() ? "}\n" : "]}\n";
}

Answer Conversation::answer_to(const Question& question,
                               const std::function<void(double)>& while_waiting) {
  constexpr std::size_t bytes_an_item = 32, spare_bytes = 1 << 24;
  const std::size_t places = std::max<std::size_t>(question.at.size(), 1);
  const std::size_t items = program_.gives == Program::Gives::numbers
                                ? places * program_.names.size()
                                : static_cast<std::size_t>(program_.max_edges);
  write_line(question);
  std::unique_ptr<Child> child = child_ ? std::move(child_) : swap_spare(model_, program_, nullptr);
  if (!child) child = Child::start(program_);
  std::string& line =
      child->ask(line_, {program_.time_limit, bytes_an_item * items + spare_bytes, while_waiting});
  try {
    Answer answer = parse_answer(line, program_, places, question.size);
    child_ = std::move(child);
    return answer;
  } catch (const Failure& failure) {
    child->fail(failure.what());
  }
}

Answer Conversation::ask(const Question& question) {
  Answer answer = answer_to(question, {});
  if (answer.error)
    throw Undefined(answer.error->empty() ? "the program has no result" : *answer.error);
  return answer;
}

/// False if the point has no result, and so tells nothing.
bool Conversation::answers_twice_alike(Question question, const Trial& trial) {
  constexpr double seconds_before_hint = 20;
  bool hinted = false;
  const std::function<void(double)> waiting = [&](double seconds) {
    if (trial.stop_wanted()) throw TrialStopped{};
    if (seconds < seconds_before_hint || std::exchange(hinted, true)) return;
    note(
        "still waiting for the program's first answers. It must read one line at a time, and "
        "flush its output after each answer");
  };
  const Answer first = answer_to(question, waiting);
  if (first.error) return false;
  if (!model_.random) ++question.seed;
  if (first.same_as(answer_to(question, waiting))) return true;
  throw InputError(fmt::format(
      "the program gave two different answers at {}{}", model_.describe(question.values),
      model_.random ? " with the same seed, so it ignores the seed; seed every generator from the "
                      "task's seed, anew for each task"
                    : "; if it draws random numbers, add random: true to the model, and seed them "
                      "from the task's seed, anew for each task"));
}

void Conversation::try_out(const Trial& trial) {
  for (const Numbers& values : trial.points) {
    Question question{values, seed_from(point_stream(1, values, 0))};
    if (program_.gives == Program::Gives::numbers) question.at = trial.at;
    if (model_.has_sizes()) question.size = std::llround(trial.at.back());
    try {
      if (!answers_twice_alike(question, trial)) continue;
    } catch (const CannotStart& failure) {
      throw InputError(failure.what());
    } catch (const Failure&) {
      continue;  // The run will meet it again, and report it with its point.
    } catch (const TrialStopped&) {
      return;
    }
    break;
  }
  try {
    if (child_) child_->expect_silence(20);
  } catch (const Failure& failure) {
    throw InputError(failure.what());
  }
  if (child_) swap_spare(model_, program_, std::move(child_));
}

}  // namespace netfit::models
