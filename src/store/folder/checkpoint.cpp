#include "store/folder/checkpoint.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "core/hash.hpp"
#include "core/numbers.hpp"
#include "store/file.hpp"
#include "store/folder/file_names.hpp"

namespace netfit::store {
namespace {

constexpr std::string_view checkpoint_title = "# netfit checkpoint";
constexpr std::string_view format_key = "\nformat: ";
constexpr std::string_view study_key = "\nstudy:\n";
constexpr std::string_view study_indent = "  ";
constexpr std::size_t largest_checkpoint = 1 << 28;
constexpr std::array<std::string_view, 3> state_names{"running", "stopped", "finished"};

std::string checksum_line(std::string_view body) {
  return fmt::format("checksum: xxh3-{:016x}\n", hash_bytes(body));
}

/// The study is nested as text, not through the parser, so that it comes back byte for byte.
std::string indented(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    if (letter != '\n' && (out.empty() || out.back() == '\n')) out += study_indent;
    out += letter;
  }
  return out + '\n';
}

std::string unindented(std::string_view lines) {
  std::string out;
  while (!lines.empty()) {
    if (lines.starts_with(study_indent)) lines.remove_prefix(study_indent.size());
    const std::string_view line = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
    out += line;
    lines.remove_prefix(line.size());
  }
  if (!out.empty()) out.pop_back();
  return out;
}

std::string yaml_string(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

/// Read apart from the rest, since a later format may have another kind of checksum.
std::int64_t format_of(std::string_view text) {
  const auto key = text.find(format_key);
  if (key == std::string_view::npos) return 0;
  text.remove_prefix(key + format_key.size());
  return parse_count(text.substr(0, text.find('\n'))).value_or(0);
}

Progress parse_progress(const YAML::Node& node) {
  const auto* state = std::find(state_names.begin(), state_names.end(), node["state"].Scalar());
  if (state == state_names.end()) throw YAML::BadConversion(node.Mark());
  return {static_cast<State>(state - state_names.begin()), node["done"].as<std::uint64_t>(),
          node["total"].as<std::uint64_t>(), node["problems"].as<std::uint64_t>(),
          node["activity"].Scalar()};
}

Checkpoint parse_checkpoint(std::string_view body) {
  const auto study = body.find(study_key);
  const YAML::Node root = YAML::Load(std::string(body.substr(0, study)));
  Checkpoint checkpoint{root["run"].as<std::uint64_t>(), parse_progress(root["progress"]),
                        root["journal"]["bytes"].as<std::uint64_t>(),
                        root["journal"]["results"].as<std::uint64_t>(),
                        root["journal"]["input_files"].as<std::uint64_t>()};
  if (study != std::string_view::npos) {
    checkpoint.study = unindented(body.substr(study + study_key.size()));
  }
  return checkpoint;
}

std::string without_zero_fractions(std::string text) {
  for (const char* ending : {".0e-", ".0e+"}) {
    for (auto at = text.find(ending); at != std::string::npos; at = text.find(ending, at))
      text.erase(at, 2);
  }
  return text;
}

}  // namespace

bool same_study(const std::string& first, const std::string& second) {
  return without_zero_fractions(first) == without_zero_fractions(second);
}

std::string to_yaml(const Checkpoint& checkpoint) {
  const Progress& progress = checkpoint.progress;
  std::string body = fmt::format(
      "{}. Do not edit it: to change the run, edit the study and run that.{}{}\n"
      "run: {}\n"
      "progress:\n  state: {}\n  done: {}\n  total: {}\n  problems: {}\n  activity: {}\n"
      "journal:\n  bytes: {}\n  results: {}\n  input_files: {}",
      checkpoint_title, format_key, checkpoint_format, checkpoint.run,
      state_names.at(static_cast<std::size_t>(progress.state)), progress.done, progress.total,
      progress.problems, yaml_string(progress.activity), checkpoint.journal_bytes,
      checkpoint.journal_records, checkpoint.attachments);
  body += checkpoint.study ? std::string(study_key) + indented(*checkpoint.study) : "\n";
  return body + checksum_line(body);
}

std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& file) {
  const std::string text = read_start(file, largest_checkpoint).value_or("");
  refuse_newer_format(file, format_of(text), checkpoint_format);
  const std::size_t last_line = std::min(text.size(), checksum_line("").size());
  const auto body = std::string_view(text).substr(0, text.size() - last_line);
  if (!text.ends_with(checksum_line(body))) return std::nullopt;
  try {
    return parse_checkpoint(body);
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
}

bool looks_like_checkpoint(const std::filesystem::path& file) {
  return read_start(file, checkpoint_title.size()) == checkpoint_title;
}

}  // namespace netfit::store
