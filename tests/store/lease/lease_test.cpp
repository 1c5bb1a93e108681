#include "store/lease/lease.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <utility>

#include "core/error.hpp"
#include "store/lease/lease_watcher.hpp"
#include "store/sample_run.hpp"

namespace netfit::store::sample {
namespace {

using namespace std::chrono_literals;

/// With these, a test that waited for the expiry would time out.
constexpr LeaseTimes never_expires{5ms, 0ms, 24h};
constexpr LeaseTimes soon_expires{5ms, 0ms, 30ms};

const Process remote{.machine = 1, .id = 77, .birth = 5, .parent = 1, .host = "node-7.cluster"};

void claim_for(const Process& process, const fs::path& folder) {
  const std::ofstream claim(Lease::claim_of(process, folder));
}

/// The heartbeat of another master.
std::jthread keep_touching(const fs::path& claim) {
  return std::jthread([claim](const std::stop_token& stop) {
    std::error_code ignored;
    while (!stop.stop_requested()) {
      fs::last_write_time(claim, fs::file_time_type::clock::now(), ignored);
      std::this_thread::sleep_for(2ms);
    }
  });
}

class Child {
 public:
  Child() {
    std::string program = "sleep";
    std::string seconds = "600";
    std::array<char*, 3> arguments{program.data(), seconds.data(), nullptr};
    REQUIRE(posix_spawnp(&id_, "sleep", nullptr, nullptr, arguments.data(), environ) == 0);
  }
  ~Child() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  void make_zombie() const {
    kill(id_, SIGKILL);
    siginfo_t info{};
    waitid(P_PID, id_, &info, WEXITED | WNOWAIT);
  }

  Process process() const {
    Process process = Process::self();
    process.parent = std::exchange(process.id, id_);
    std::istringstream fields(read_bytes("/proc/" + std::to_string(id_) + "/stat"));
    std::string field;
    for (int number = 1; number <= 22; ++number) fields >> field;
    process.birth = std::stoull(field);
    return process;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace

TEST_CASE("a second master is refused until the first has closed") {
  const Scratch scratch;
  {
    const Store first = Store::open_to_write(scratch.path());
    CHECK_THROWS_AS(Store::open_to_write(scratch.path()), InputError);
    CHECK(Lease::holder(scratch.path()));
  }
  CHECK(!Lease::holder(scratch.path()));
  CHECK(fs::is_empty(scratch.path()));
}

TEST_CASE("the holder's heart beats") {
  const Scratch scratch;
  const Lease lease(scratch.path(), never_expires);
  const fs::path claim = Lease::claim_of(Process::self(), scratch.path());
  const auto first = fs::last_write_time(claim);
  for (int look = 0; look < 6000 && fs::last_write_time(claim) == first; ++look) {
    std::this_thread::sleep_for(10ms);
  }
  CHECK((fs::last_write_time(claim) > first));
}

TEST_CASE("a live master on another host keeps its lease") {
  const Scratch scratch;
  claim_for(remote, scratch.path());
  const auto heart = keep_touching(Lease::claim_of(remote, scratch.path()));
  CHECK_THROWS_WITH(Lease(scratch.path(), never_expires),
                    Says("in use by process 77 on node-7.cluster"));
  CHECK(Lease::holder(scratch.path()) == "process 77 on node-7.cluster");
}

TEST_CASE("a holder on another host counts as live only while it beats, whatever its clock says") {
  const Scratch scratch;
  claim_for(remote, scratch.path());
  const fs::path claim = Lease::claim_of(remote, scratch.path());
  auto time = fs::file_time_type::clock::now() + GENERATE(-1h, 1h);
  fs::last_write_time(claim, time);
  CHECK(!Lease::holder(scratch.path(), {.patience = 50ms}));
  LeaseWatcher beating({{}, [&] { return fs::last_write_time(claim, time += 1s), false; }});
  CHECK(Lease::holder(scratch.path(), {}, &beating));
}

TEST_CASE("a silent master on another host loses its lease, whatever its clock says") {
  const Scratch scratch;
  claim_for(remote, scratch.path());
  const auto skew = GENERATE(-1h, 1h);
  fs::last_write_time(Lease::claim_of(remote, scratch.path()),
                      fs::file_time_type::clock::now() + skew);
  CHECK(Lease(scratch.path(), soon_expires).displaced_another());
}

TEST_CASE("one wait serves all the folders of a watcher") {
  const Scratch first, second;
  claim_for(remote, first.path());
  claim_for(remote, second.path());
  bool give_up = false;
  LeaseWatcher watcher({{}, [&] { return give_up; }});
  watcher.watch(second.path());
  watcher.watch(first.path());
  CHECK(Lease(first.path(), soon_expires, &watcher).displaced_another());
  give_up = true;
  CHECK(Lease(second.path(), soon_expires, &watcher).displaced_another());
}

TEST_CASE("a watcher names the holder once, and can be given up") {
  const Scratch scratch;
  claim_for(remote, scratch.path());
  std::vector<std::string> told;
  int pauses = 0;
  LeaseWatcher watcher(
      {[&](const std::string& note) { told.push_back(note); }, [&] { return ++pauses > 2; }});
  CHECK_THROWS_AS(Lease(scratch.path(), never_expires, &watcher), LeaseWatcher::GivenUp);
  REQUIRE(told.size() == 1);
  CHECK_THAT(told[0], Says("waiting for process 77 on node-7.cluster"));
  CHECK(fs::exists(Lease::claim_of(remote, scratch.path())));
}

TEST_CASE("a beat since the watcher began starts the wait anew") {
  const Scratch scratch;
  claim_for(remote, scratch.path());
  LeaseWatcher watcher;
  watcher.watch(scratch.path());
  const fs::path claim = Lease::claim_of(remote, scratch.path());
  fs::last_write_time(claim, fs::last_write_time(claim) + 1h);
  const auto beaten = LeaseWatcher::Clock::now();
  const Lease lease(scratch.path(), soon_expires, &watcher);
  CHECK((LeaseWatcher::Clock::now() - beaten >= soon_expires.expiry));
}

TEST_CASE("a dead master on this host frees its lease at once") {
  const Scratch scratch;
  std::optional<Child> child(std::in_place);
  Process process = child->process();
  CHECK(life_of(process) == Life::alive);
  SECTION("gone") { child.reset(); }
  SECTION("a zombie") { child->make_zombie(); }
  SECTION("its number reused") { --process.birth; }
  claim_for(process, scratch.path());
  CHECK(!Lease::holder(scratch.path()));
  CHECK(!Lease(scratch.path(), never_expires).displaced_another());
}

TEST_CASE("a rank that has outlived its launcher is waited for") {
  const Scratch scratch;
  const Child child;
  Process process = child.process();
  ++process.parent;
  claim_for(process, scratch.path());
  const auto heart = keep_touching(Lease::claim_of(process, scratch.path()));
  const std::jthread end([&] {
    std::this_thread::sleep_for(100ms);
    child.make_zombie();
  });
  CHECK_NOTHROW(Lease(scratch.path(), never_expires));
}

TEST_CASE("a master that lost its lease writes no more") {
  const Scratch scratch;
  Store store = Store::open_to_write(scratch.path());
  finish(store, 10);
  fs::remove(Lease::claim_of(Process::self(), scratch.path()));
  const auto before = contents(scratch.path());
  CHECK_THROWS_WITH(store.commit({}), Says("lost the lease"));
  CHECK_THROWS_AS(store.set_manifest({"other: study"}), Failure);
  CHECK_THROWS_AS(store.publish(outputs(1), finished(1)), Failure);
  CHECK_THROWS_AS(add(store, 10, 100'000), Failure);
  CHECK((contents(scratch.path()) == before));
}

TEST_CASE("a master that wakes inside any write cannot harm its successor") {
  for (int asleep_at = 0;; ++asleep_at) {
    CAPTURE(asleep_at);
    const Scratch scratch;
    Store first = Store::open_to_write(scratch.path());
    first.set_manifest(manifest);
    std::optional<std::map<std::string, std::string>> successors;
    const Watch watch([&, left = asleep_at](std::string_view, const fs::path&) mutable {
      if (left-- != 0) return;
      fs::rename(Lease::claim_of(Process::self(), scratch.path()),
                 Lease::claim_of(remote, scratch.path()));
      {
        Store second = Store::open_to_write(scratch.path(), soon_expires);
        add(second, 20, 30);
        finish(second, 30);
      }
      successors = contents(scratch.path());
    });
    try {
      finish(first, 10);
    } catch (const Failure&) {
      REQUIRE(successors);
    }
    if (!successors) break;
    CHECK((contents(scratch.path()) == successors));
  }
}

}  // namespace netfit::store::sample
