#include "methods/method.hpp"

#include "methods/fit/make_fit.hpp"
#include "methods/sweep/sweep.hpp"

namespace netfit::methods {

void Results::add(std::string name, Table table) {
  if (table.rows() == 0) return;
  tables.push_back(
      {std::move(name), [whole = std::move(table)](const TableSink& sink) { sink(whole); }});
}

std::unique_ptr<Method> method_for(const study::Study& study) {
  return study.fit ? make_fit(study) : make_sweep(study);
}

}  // namespace netfit::methods
