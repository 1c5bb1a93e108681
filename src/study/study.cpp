#include "study/study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/input_file.hpp"
#include "study/sections/sections.hpp"

namespace netfit::study {
namespace {

constexpr std::size_t longest_name = 200;
constexpr double most_listed_combinations = 1000;

Node parse_study(const std::string& yaml, const std::string& source) {
  const Location start{std::make_shared<const std::string>(source), 1};
  Node root = parse_document(yaml, start);
  if (root.kind != Node::Kind::map) {
    root.location.refuse(
        fmt::format("{}; a study has lines such as 'model: hybrid'",
                    root.kind == Node::Kind::empty ? "the file is empty" : "this is not a study"));
  }
  return root;
}

std::string read_name(const Field& root, const std::string& stem) {
  const auto field = root.find("name");
  std::string name = field ? field->text() : stem;
  const auto unsafe = [](unsigned char byte) { return byte < ' ' || byte == 0x7f || byte == '/'; };
  if (name.empty() || name == "." || name == ".." || name.size() > longest_name ||
      std::ranges::any_of(name, unsafe)) {
    field.value_or(root).refuse(
        fmt::format("the name {} cannot name a folder; give a short one without a slash, such as "
                    "name: my-study",
                    data::excerpt(name)));
  }
  return name;
}

models::ModelPointer read_model(const Field& root) {
  const Field field = root.need("model", "hybrid");
  const std::string name = plain_key(field.text());
  auto model = field.placed([&] { return models::model_named(name); });
  const auto version = root.find("model_version");
  if (version && version->count(1) != model->version) {
    version->refuse(fmt::format(
        "model_version is {}, but this netfit has version {} of {}, whose results differ; use the "
        "netfit that has that version, or start afresh in another folder",
        version->text(), model->version, model->name));
  }
  return model;
}

void check_extent(const Field& root, const Study& study) {
  double points = static_cast<double>(std::max<std::int64_t>(study.sweep.points, 1));
  points *= static_cast<double>(std::max<std::size_t>(study.sweep.listed.size(), 1));
  double combinations = 1, factors = 0;
  for (const Axis& axis : study.axes) {
    const auto values = axis.range ? axis.range->points : std::ssize(axis.values);
    combinations *= static_cast<double>(std::max<std::int64_t>(values, 1));
    factors += axis.range || values > 1 ? 1 : 0;
  }
  points *= study.sweep.design == Design::sensitivity ? factors + 2 : combinations;
  const Field field = root.find("parameters").value_or(root);
  if (study.fit && points > most_listed_combinations) {
    field.refuse(fmt::format(
        "the lists make {:g} combinations, and a fit tries at most {}; give ranges instead", points,
        most_listed_combinations));
  }
  const auto replicates = study.replicates.empty() ? 1 : std::ranges::max(study.replicates);
  const double tasks = points * static_cast<double>(replicates);
  if (tasks > most_tasks) {
    field.refuse(fmt::format("this makes {:g} tasks, above the limit of {:g}; take fewer points",
                             tasks, static_cast<double>(most_tasks)));
  }
}

Study read_study(const Node& document, const FileResolver& files, const std::string& stem) {
  const Field root(document);
  root.allow_keys({"model", "parameters", "sweep", "fit", "target", "sizes", "observe",
                   "replicates", "seed", "max_edges", "name", "model_version"});
  Study study;
  study.name = read_name(root, stem);
  study.model = read_model(root);
  if (const auto seed = root.find("seed")) study.seed = seed->count(0);
  if (const auto max_edges = root.find("max_edges")) study.max_edges = max_edges->count(1);
  if (root.find("fit")) study.fit.emplace();
  read_space(root, files, study);
  read_target(root, files, study);
  read_sampling(root, study);
  check_extent(root, study);
  read_fit(root, files, study);
  read_posterior(root, study);
  return study;
}

}  // namespace

Study load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Node root = parse_study(data::read_file(file, most_study_bytes), file.string());
  for (const auto& assignment : overrides) apply_override(root, assignment);
  // A study that comes through a pipe has no folder, so its paths start from the working one.
  if (is_fifo(file)) return read_study(root, {}, "study");
  return read_study(root, {file.parent_path()}, file.stem().string());
}

Study from_manifest(const store::Manifest& manifest) {
  return read_study(parse_study(manifest.study, "the stored study"), {{}, &manifest}, "");
}

Headline headline_of(const std::string& resolved) {
  const Node document = parse_study(resolved, "the stored study");
  const Field root(document);
  return {read_name(root, ""), root.need("model", "hybrid").text(), root.find("fit").has_value()};
}

}  // namespace netfit::study
