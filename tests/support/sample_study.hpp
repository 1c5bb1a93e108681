#pragma once

#include "study/study.hpp"
#include "support/files.hpp"

namespace netfit::testing {

inline study::Study study_from(const std::string& yaml,
                               const std::vector<std::string>& overrides = {}) {
  const testing::Scratch scratch;
  scratch.write("curve.csv", "n,aspl\n10,3\n30,4\n");
  scratch.write("counts.csv", "k,live,dead\n0,0,400\n1,50,300\n2,40,200\n3,30,90\n");
  return study::load(scratch.write("s.yaml", yaml), overrides);
}

}  // namespace netfit::testing
