// stridefill-bench: the command line.

#include <benchmark/benchmark.h>

#include <iostream>
#include <map>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <stridefill/backends.hpp>

#include "runner.hpp"
#include "suites.hpp"

namespace perf {
namespace {

struct Arguments {
  Choices choices;
  RunSettings settings;
  std::string array;
  Case own_case;
  bool upper = false;
  bool list = false;
  bool plans = false;
};

template <class Enum>
void add_enum(CLI::App& app, const std::string& flag, Enum& value,
              const std::vector<std::string>& names, const std::string& help) {
  const auto set = [&value, &names](const std::string& name) {
    value = static_cast<Enum>(std::find(names.begin(), names.end(), name) - names.begin());
  };
  app.add_option_function<std::string>(flag, set, help)
      ->check(CLI::IsMember(names))
      ->needs("--array");
}

void declare_options(CLI::App& app, Arguments& arguments) {
  Choices& choices = arguments.choices;
  const auto add_list = [&](const std::string& flag, std::vector<std::string>& values,
                            const std::vector<std::string>& names, const std::string& help) {
    app.add_option(flag, values, help)->delimiter(',')->check(CLI::IsMember(names));
  };
  add_list("-b,--backend", choices.backends, stridefill::backend_names(),
           "Default: all, but not host beside serial");
  add_list("-s,--suite", choices.suites, suite_names, "Default: main,hard");
  add_list("-o,--operation", choices.operations, operation_names, "Default: all");
  app.add_option("-c,--case", choices.case_pattern, "Regular expression for OPERATION/CASE");
  app.add_flag("--quick", choices.quick, "Only a few cases of each suite");
  app.add_flag("--no-peers", choices.no_peers, "Time only stridefill and the limit");
  app.add_flag("--avx2", choices.avx2, "Hold the host kernels to AVX2");
  app.add_option("--seed", choices.seed, "Of the suite 'random'");
  app.add_option("--policy", choices.policy, "Policy changes: FIELD=VALUE,FIELD=VALUE");
  app.add_option("--candidate", choices.candidates, "Further changes, timed beside the policy");
  app.add_option("--seconds", arguments.settings.seconds, "For the samples of one measurement")
      ->check(CLI::Range(0.0, 60.0));
  app.add_flag("--verify-all", arguments.settings.verify_everything,
               "Check every byte of large arrays too");

  Case& own = arguments.own_case;
  app.add_option("-a,--array", arguments.array, "Your array, such as f64[64,64]F[1:-1,1:-1]");
  add_enum(app, "--mask", own.mask, mask_names, "Default: random");
  add_enum(app, "--mask-layout", own.mask_arrangement, arrangement_names, "Default: same");
  add_enum(app, "--source-layout", own.source_arrangement, arrangement_names, "Default: same");
  app.add_flag("--upper", arguments.upper, "Identity on the upper triangle")->needs("--array");
  app.add_option("--halo-width", own.halo_width, "Default: 2")
      ->check(CLI::Range(1, 1 << 20))
      ->needs("--array");

  app.add_flag("--list", arguments.list, "Print the cases as JSON, and time nothing");
  app.add_flag("--plans", arguments.plans, "Print each case's plan, and time nothing");
  app.footer("Options that start with --benchmark_ or --kokkos- go to those libraries.");
}

/// Completes the choices with the user's array. A mask alone asks for a masked fill.
void choose_own_case(Arguments& arguments, bool names_mask) {
  Case own = arguments.own_case;
  own.suite = "own";
  own.name = "array";
  own.array = parse_array(arguments.array);
  if (arguments.upper) own.part = stridefill::Part::upper;
  arguments.choices.own_case = own;
  if (arguments.choices.operations.empty()) {
    arguments.choices.operations = {names_mask ? "masked_fill" : "fill"};
  }
}

nlohmann::json to_json(const ScheduledCase& scheduled) {
  const Case& c = scheduled.c;
  nlohmann::json operands;
  for (const Layout& layout : operands_of(c)) {
    operands.push_back(
        {{"offset", layout.offset}, {"extents", layout.extents}, {"strides", layout.strides}});
  }
  return {{"key", scheduled.key},
          {"label", describe(c)},
          {"measurements", scheduled.measurements.size()},
          {"bytes", bytes_of(c)},
          {"type", c.array.type},
          {"channels", c.array.channels},
          {"allocated", c.array.allocated()},
          {"mask", name_of(c.mask, mask_names)},
          {"upper", c.part == stridefill::Part::upper},
          {"operands", operands}};
}

void print_list(const Schedule& schedule) {
  nlohmann::json cases;
  for (const DeviceSchedule& device : schedule.devices) {
    for (const ScheduledCase& scheduled : device.cases) cases.push_back(to_json(scheduled));
  }
  std::cout << cases << '\n';
}

void print_plans(const Schedule& schedule) {
  for (const DeviceSchedule& device : schedule.devices) {
    const Workspace workspace(device.device.queue, device.footprint);
    for (const ScheduledCase& scheduled : device.cases) {
      if (scheduled.c.operation == Operation::sparse_rows) continue;
      std::cout << scheduled.key << ": " << describe(scheduled.c) << '\n'
                << own_plan(device.device.queue, scheduled.c, workspace.handles()) << "\n\n";
    }
  }
}

int run(int argc, char** argv) {
  CLI::App app("Times stridefill beside its peers and the limit, after checking their bytes.");
  Arguments arguments;
  declare_options(app, arguments);
  // Google Benchmark would answer --help itself.
  if (argc == 2 && std::string(argv[1]) == "--help") {
    std::cout << app.help();
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  const stridefill::ScopeGuard guard(argc, argv);
  CLI11_PARSE(app, argc, argv);
  if (app.count("--array") > 0) {
    choose_own_case(arguments, app.count("--mask") + app.count("--mask-layout") > 0);
  }

  const Schedule schedule = make_schedule(arguments.choices);
  if (arguments.list) {
    print_list(schedule);
  } else if (arguments.plans) {
    print_plans(schedule);
  } else if (!run_schedule(schedule, arguments.settings)) {
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) {
  try {
    return perf::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
