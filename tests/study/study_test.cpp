#include "study/study.hpp"

#include "core/error.hpp"
#include "study/identity.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace netfit::study {
namespace {

using Values = std::vector<double>;
using Strings = std::vector<std::string>;

const std::string words = "model: dm\nparameters: {c0: 0.1, alpha: 0.5}\nsizes: [10, 20]\n";
const std::string papers = "model: live-dead\nparameters: {k0: 60, a: 0.4, b: 11}\n";
const std::string search =
    "model: live-dead\nparameters: {k0: {from: 1, to: 100}, a: [0.3, 0.4], b: 11}\n"
    "target: {file: counts.csv}\n";

class Desk : public testing::Scratch {
 public:
  Desk() {
    write("counts.csv", "k,live,dead\n0,0,40\n1,5,30\n2,4,20\n3,3,9\n8,1,1\n");
    write("curve.csv", "n,aspl,edges\n10,3.3,9\n20,4.1,22\n40,3.9,50\n");
    write("points.csv", "A,k0,note\n0.3,10,x\n0.5,20,y\n");
  }
  Study read(const std::string& yaml, const Strings& overrides = {}) const {
    return load(write("s.yaml", yaml), overrides);
  }
  std::string refusal(const std::string& yaml, const Strings& overrides = {}) const {
    try {
      read(yaml, overrides);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }
};

TEST_CASE("a study gets its defaults") {
  const Study study = Desk().read(words);
  CHECK(study.name == "s");
  CHECK(study.seed == 1);
  CHECK(study.axes[study.model->parameter_index("m")].values == Values{2});
  CHECK(study.replicates == std::vector<std::int64_t>{10, 10});
  CHECK(study.observe == study.model->observables("aspl,edges"));
  CHECK(!study.fit);
}

TEST_CASE("numbers, names and files are read as people type them") {
  const Desk desk;
  const Study study = desk.read(words + "replicates: 1e4\nseed: 010\n");
  CHECK(study.replicates.front() == 10'000);
  CHECK(study.seed == 10);

  const auto plain = to_manifest(desk.read(words));
  for (const std::string yaml : {
           "\xef\xbb\xbf---\r\nModel: DM\r\nparameters:\r\n  C0: .1 # weak\r\n  α: '5e-1'\r\n"
           "sizes: 10, 20\r\n...\r\n",
           "# old\rmodel: dm\rparameters: {c0: 0.1, alpha: 0.5}\rsizes: [10, 20]\r",
           R"({"model": "dm", "parameters": {"c0": [0.1], "alpha": 0.5}, "sizes": [10, 2e1]})",
           "model: dm\nparameters: {c0: 0.1, alpha: 0.5}\nsizes: [&ten 10, 20]\nreplicates: *ten",
       }) {
    CHECK(to_manifest(desk.read(yaml)) == plain);
  }
}

TEST_CASE("a fault is refused with its line and its remedy") {
  const std::string dm = "model: dm\nsizes: [10]\nparameters:\n  alpha: 1\n";
  const std::string curve =
      "model: dm\nparameters: {c0: 1, alpha: 0.5}\ntarget: {file: curve.csv}\n";
  const std::vector<std::tuple<std::string, int, std::string>> faults{
      {"", 1, "the file is empty"},
      {"k,live\n1,2\n", 1, "not a study"},
      {",\n", 1, "stray comma"},
      {"seed: 1\n", 1, "model is missing"},
      {"\nmodel: hybird\n", 2, "did you mean 'hybrid'"},
      {words + "replicate: 3\n", 4, "did you mean 'replicates'"},
      {words + "seed: 1\nseed: 2\n", 5, "repeated (first on line 4)"},
      {words + "seed:\n\n\nname: x\n", 4, "seed is empty"},
      {words + "seed: -1\n", 4, "a whole number from 0"},
      {words + "replicates: 2.5\n", 4, "a whole number from 1"},
      {words + "replicates: [1, 2, 3]\n", 4, "3 counts for 2 sizes"},
      {words + "observe: [aspl, clusterin]\n", 4, "did you mean 'clustering'"},
      {words + "name: ../up\n", 4, "cannot name a folder"},
      {words + "model_version: 999\n", 4, "results differ"},
      {words + "---\nseed: 2\n", 5, "second YAML document"},
      {words + "sweep: {design: sobel}\n", 4, "did you mean 'sobol'"},
      {words + "sweep: {design: sobol, points: 8}\n", 4, "there is none"},
      {words + "sweep: {points: 8}\n", 4, "the design is grid"},
      {words + "fit: {}\n", 1, "target is missing"},
      {words + "target: {file: gone.csv}\n", 4, "gone.csv, which does not exist"},
      {words + "target: {file: counts.csv}\n", 4, "a word model takes a curve"},
      {words + "target: {file: curve.csv}\n", 3, "must include"},
      {dm, 3, "needs parameters.c0"},
      {dm + "  α: 1\n", 5, "'alpha' is repeated"},
      {dm + "  c0: -1\n", 5, "parameters.c0 is '-1'; give a number"},
      {dm + "  c0: .nan\n", 5, "a finite number"},
      {dm + "  c0: 0,5\n", 5, "decimal point"},
      {dm + "  c0: []\n", 5, "at least one value"},
      {dm + "  c0:\n  - 1\n  - 1.0\n", 7, "twice"},
      {dm + "  c0: 1\n  m: 1.5\n", 6, "a whole number"},
      {dm + "  c0: {from: 0,5, to: 1}\n", 5, "decimal point"},
      {dm + "  c0: {from:1, to: 2}\n", 5, "space after the colon"},
      {dm + "  c0: {from: 1, to: 2}\n", 5, "parameters.c0.points is missing"},
      {dm + "  c0: {from: 2, to: 1, points: 3}\n", 5, "above from"},
      {dm + "  c0: {from: 0, to: 1, points: 3, scale: log}\n", 5, "the scale is log"},
      {dm + "\tc0: 1\n", 5, "not tabs"},
      {"model: dm\nparameters: {c0: 1, alpha: 1}\nsizes: [20, 10]\n", 3, "rising order"},
      {curve + "observe: [edges]\n", 4, "observe lacks aspl"},
      {curve + "sizes: [10, 20, 40, 80]\nfit:\n", 4, "target.from and target.to"},
      {curve + "fit: {loss: poisson}\n", 3, "needs a histogram"},
      {curve + "fit: {sum_rule: true}\n", 4, "citation models"},
      {papers + "sizes: [10]\n", 3, "does not apply"},
      {papers + "target: {file: curve.csv}\n", 3, "citation model"},
      {papers + "target: {observed_live_fraction: 27}\n", 3, "0.27 for 27%"},
      {papers + "sweep: {design: list, file: points.csv}\n", 2, "has a column for it"},
      {search + "fit: {starts: 65}\n", 4, "from 1 to 64"},
      {search + "fit: {start: {k0: 101}}\n", 4, "in its range, 1 to 100"},
      {search + "fit: {start_from: .}\n", 4, "no finished sweep"},
      {search + "fit: {}\nsweep: {design: grid}\n", 5, "makes this study a fit"},
  };
  const Desk desk;
  for (const auto& [yaml, line, remedy] : faults) {
    INFO(yaml);
    CHECK_THAT(desk.refusal(yaml), Says("s.yaml:" + std::to_string(line) + ": ") && Says(remedy));
  }
}

TEST_CASE("input past the limits is refused") {
  const Desk desk;
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 15; ++level) {
    const std::string name = "a" + std::to_string(level);
    bomb.append(name).append(": &").append(name).append(" [");
    for (int i = 0; i < 9; ++i) bomb += "*a" + std::to_string(level - 1) + ", ";
    bomb += "x]\n";
  }
  CHECK_THAT(desk.refusal(bomb), Says("aliases written out"));
  CHECK_THAT(desk.refusal("seed: &a [*a]\n"), Says("refers to itself"));
  CHECK_THAT(desk.refusal("seed: " + std::string(5000, '[') + std::string(5000, ']')),
             Says("nested"));
  CHECK_THAT(desk.refusal(words + std::string(2 << 20, '#')), Says("1 MiB"));
  const std::string axis = "{from: 0.1, to: 0.9, points: 1e5}";
  CHECK_THAT(desk.refusal("model: live-dead\nparameters: {k0: &r " + axis + ", a: *r, b: *r}"),
             Says("1e+15 tasks"));
}

TEST_CASE("--set changes, adds and removes keys") {
  const Desk desk;
  const Study study =
      desk.read(search + "fit: {}\n", {"parameters.k0.to=50", "parameters.b=[1, 2]", "fit.loss=log",
                                       "parameters.γ=2", "seed=3", "seed=4"});
  CHECK(study.axes[0].range->to == 50);
  CHECK(study.axes[2].values == Values{1, 2});
  CHECK(study.axes[3].values == Values{2});
  CHECK(study.targets[0].loss == problem::Loss::log);
  CHECK(study.seed == 4);
  CHECK(!desk.read(search + "fit: {}\n", {"fit=null", "parameters.k0.points=3"}).fit);

  CHECK_THAT(desk.refusal(words, {"parameters.alfa=1"}),
             Says("--set 'parameters.alfa=1': ") && Says("did you mean 'alpha'"));
  CHECK_THAT(desk.refusal(words, {"seed"}), Says("KEY=VALUE"));
  CHECK_THAT(desk.refusal(words, {"seed="}), Says("give a value"));
  CHECK_THAT(desk.refusal(words, {"parameters..m=1"}), Says("not valid"));
  CHECK_THAT(desk.refusal(words, {"parameters.m=1,2"}), Says("in brackets"));
}

TEST_CASE("a target supplies the sizes") {
  const Desk desk;
  CHECK(desk.read(words + "target: {file: curve.csv, to: 20}", {"sizes=null"}).at ==
        Numbers{10, 20});
  CHECK(desk.read(papers + "target: {file: counts.csv}", {"model=live-dead-sim"}).at ==
        Numbers{113});
}

TEST_CASE("a fit tries whole numbers in turn, and starts from each listed value") {
  const Desk desk;
  const Study study = desk.read(words + "target: {file: curve.csv, to: 20}\nfit:\n",
                                {"parameters.m={from: 1, to: 3}"});
  CHECK(study.axes[0].values == Values{1, 2, 3});
  CHECK(study.replicates.empty());
  const auto fit = desk.read(search + "fit: {start: {k0: 5}, bootstrap: true}").fit;
  CHECK(fit->start == std::vector<Values>{{5, 0.3, 11, 1}, {5, 0.4, 11, 1}});
  CHECK(fit->bootstrap == 200);
}

TEST_CASE("a table lists points") {
  const Desk desk;
  const std::string listed =
      "model: live-dead\nparameters: {b: 3}\nsweep: {design: list, file: points.csv}\n";
  const Study study = desk.read(listed);
  CHECK(study.sweep.listed == std::vector<Values>{{10, 0.3, 3, 1}, {20, 0.5, 3, 1}});
  CHECK_THAT(study.notes.at(0), Says("note"));
  desk.write("points.csv", "k0,a\n1,0.5\n\n2,-0.5\n");
  CHECK_THAT(desk.refusal(listed), Says("points.csv:4: a is -0.5"));
  desk.write("points.csv", "k0,a,gama\n1,0.5,2\n");
  CHECK_THAT(desk.refusal(listed), Says("did you mean 'gamma'"));
}

TEST_CASE("a manifest holds the whole study") {
  const std::string name = R"(name: "=a \"b\" `c` $(d) <script> #é: \\")";
  const std::string listed =
      "model: live-dead\nsweep: {design: list, file: points.csv}\nparameters: {b: 1e-30}\n";
  for (const std::string& yaml : Strings{
           words + name + "\nreplicates: [5, 2]\nobserve: [degrees, all]\nmax_edges: 1e3\n",
           papers + "target: {observed_live_fraction: 0.27, observed_mean_live: 34.1, "
                    "observed_mean_dead: 4.5, papers: 275665, loss: relative}",
           search + "sweep: {design: latin, points: 7}",
           search + "fit: {algorithm: subplex, scan: 0, starts: 2, budget: 9, effort: 0.3, "
                    "start: {k0: 1.1}, sum_rule: yes, bootstrap: 7, profiles: true, loss: log}",
           listed +
               "target: {file: counts.csv, population: both, from: 1, to: 9, bins_per_decade: 3}",
       }) {
    const Study study = Desk().read(yaml);
    const Study again = from_manifest(to_manifest(study));
    CHECK(to_manifest(again) == to_manifest(study));
    CHECK(again.name == study.name);
    CHECK(again.sweep.listed == study.sweep.listed);
    CHECK(headline_of(to_manifest(study).study).fit == study.fit.has_value());
    CHECK(conflicts(study, again).empty());
  }
}

TEST_CASE("only what would mix unlike results is a conflict") {
  const Desk desk;
  const std::string yaml = papers + "target: {file: counts.csv}\n";
  const Study stored = desk.read(yaml);
  const auto after = [&](const std::string& change) {
    return conflicts(stored, desk.read(yaml, {change}));
  };
  CHECK(after("parameters.a=[0.1, 0.2]").empty());
  CHECK(after("target.loss=log").empty());
  CHECK(after("seed=2") == Strings{"seed: was 1, is now 2"});
  CHECK(after("model=live-dead-sim") == Strings{"model: was live-dead, is now live-dead-sim"});
  CHECK(after("fit={}") == Strings{"kind: was a sweep, is now a fit"});

  const std::string id = target_id(stored.targets[0].settings.contents);
  desk.write("resaved.csv", "Dead;K;Live\r\n40;0;0\r\n30;1;5\r\n20;2;4\r\n9;3;3\r\n1;8;1\r\n");
  CHECK(after("target.file=resaved.csv").empty());
  CHECK(target_id(desk.read(yaml, {"target.file=resaved.csv"}).targets[0].settings.contents) == id);
  desk.write("counts.csv", "k,live,dead\n0,0,40\n1,5,30\n2,4,21\n3,3,9\n8,1,1\n");
  CHECK(after("seed=1") == Strings{"target: dead at k = 2 was 20, is now 21"});
  CHECK(target_id(desk.read(yaml).targets[0].settings.contents) != id);
}

}  // namespace
}  // namespace netfit::study
