#include "core/complain.hpp"

#include <cstdio>
#include <new>

namespace netfit {

void note(std::string_view message) {
  std::fprintf(stderr, "netfit: %.*s\n", static_cast<int>(message.size()), message.data());
}

ExitStatus complain(ExitStatus status, std::string_view message) {
  note(message);
  return status;
}

ExitStatus run_or_complain(const std::function<ExitStatus()>& work) {
  try {
    return work();
  } catch (const InputError& error) {
    return complain(ExitStatus::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(ExitStatus::failure, "out of memory");
  } catch (const std::exception& error) {
    return complain(ExitStatus::failure, error.what());
  }
}

}  // namespace netfit
