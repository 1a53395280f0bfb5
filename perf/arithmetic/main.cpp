// Times the calls that compute against their peers, for the suite `arithmetic` of
// stridefill-compare. It prints a line for each form of each case:
//
//     result;OPERATION;CASE;FORM;MICROSECONDS;BYTES;LABEL

#include <CLI/CLI.hpp>

#include <iostream>
#include <optional>
#include <stdexcept>

#include <stridefill/stridefill.hpp>

#include "run/timing.hpp"
#include "trial.hpp"

namespace perf::arithmetic {
namespace {

constexpr std::size_t least_samples = 5;

void measure(const Trial& trial, double seconds) {
  std::optional<std::uint64_t> ours;
  std::vector<Contender> contenders(trial.forms.size());
  std::vector<Contender*> all;
  for (const Form& form : trial.forms) {
    trial.reset();
    form.call();
    if (form.is_checked) {
      const std::uint64_t outcome = trial.outcome();
      if (outcome != ours.value_or(outcome)) {
        throw std::runtime_error("stridefill and " + form.name + " disagree on " + trial.name);
      }
      ours = outcome;
    }
    all.push_back(&contenders[all.size()]);
    all.back()->work = {form.call, trial.fence};
  }
  trial.reset();
  time_in_turn(all, seconds, least_samples);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i]->error.empty()) throw std::runtime_error(all[i]->error);
    std::cout << "result;" << trial.operation << ';' << trial.name << ';' << trial.forms[i].name
              << ';' << all[i]->seconds() * 1e6 << ';' << trial.bytes << ';' << trial.label
              << std::endl;
  }
}

int run(int argc, char** argv) {
  std::string backend;
  double seconds = 0.05;
  bool quick = false;
  CLI::App app("Times stridefill's conversions, sums and walls against their peers.");
  app.add_option("--backend", backend, "one of Kokkos's, as make_queue takes it")->required();
  app.add_option("--seconds", seconds, "for each form of each case")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_flag("--quick", quick, "small arrays");
  CLI11_PARSE(app, argc, argv);
  const stridefill::ScopeGuard guard;
  if (for_each_trial(backend, quick, [&](const Trial& trial) { measure(trial, seconds); }))
    return 0;
  std::cerr << "the peers are Kokkos kernels, and " << backend << " is not a backend of Kokkos\n";
  return 2;
}

}  // namespace
}  // namespace perf::arithmetic

int main(int argc, char** argv) {
  try {
    return perf::arithmetic::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
