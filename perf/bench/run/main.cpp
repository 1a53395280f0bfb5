// stridefill-bench: the command line.

#include <benchmark/benchmark.h>

#include <cmath>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <stridefill/backends.hpp>
#include <stridefill/report.hpp>

#include "cases/suites.hpp"
#include "run/runner.hpp"

namespace perf {
namespace {

struct Arguments {
  Choices choices;
  RunSettings settings;
  bool list = false;
  bool plans = false;
  bool context = false;
  bool report = false;
};

constexpr char own_group[] = "Options for your own arrays";

template <class Enum>
CLI::Option* add_enum(CLI::App& app, const std::string& flag, Enum& value,
                      const std::vector<std::string>& names, const std::string& help) {
  const auto set = [&value, &names](const std::string& name) { value = named<Enum>(name, names); };
  return app.add_option_function<std::string>(flag, set, help)->check(CLI::IsMember(names));
}

void declare_own_options(CLI::App& app, OwnArrays& arrays) {
  app.add_option(
         "-a,--array", arrays.texts,
         "Your array, such as f64[64,64]F[1:-1,1:-1], or DESTINATION=SOURCE. May be repeated")
      ->allow_extra_args(false);
  Case& own = arrays.options;
  const auto set_upper = [&own] { own.part = stridefill::Part::upper; };
  for (CLI::Option* option : {
           add_enum(app, "--mask", own.mask, mask_names, "Default: random"),
           add_enum(app, "--mask-layout", own.mask_arrangement, arrangement_names, "Default: same"),
           app.add_option("--mask-bytes", own.mask_bytes, "Of a mask's element. Default: 1")
               ->check(CLI::IsMember({1, 2, 4, 8})),
           app.add_flag("--exclusive", own.is_exclusive, "Unselected elements may be rewritten"),
           add_enum(app, "--source-layout", own.source_arrangement, arrangement_names,
                    "Default: same"),
           app.add_flag_callback("--upper", set_upper, "Identity on the upper triangle"),
           app.add_option("--halo-width", own.halo_width, "Default: 2")
               ->check(CLI::Range(1, 1 << 20)),
           app.add_option(
               "--boundary", own.boundary_text,
               "A rule for each axis, such as channels,periodic,mirror/negate=2:nearest"),
           app.add_option("--rows-per-index", own.rows_per_index,
                          "An index list names one row in this many. Default: 20")
               ->check(CLI::Range(1, 1 << 20)),
           app.add_flag("--shuffled", own.shuffles_indices, "An index list is in random order"),
       }) {
    option->needs("--array")->group(own_group);
  }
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
  app.add_flag("--avx2", choices.avx2, "Hold the host kernels and the expert's loops to AVX2");
  app.add_option("--seed", choices.sweep.seed, "Other shapes for the random suites and one_thread");
  app.add_option("--layouts", choices.sweep.layouts, "Of each random suite. Default: 300")
      ->check(CLI::Range(1, 10000));
  app.add_option("--policy", choices.policy, "Policy changes: FIELD=VALUE,FIELD=VALUE");
  app.add_option("--candidate", choices.candidates, "Further changes, timed beside the policy");
  const auto set_seconds = [&arguments](double seconds) {
    if (std::isnan(seconds)) throw CLI::ValidationError("--seconds", "give a number from 0 to 60");
    arguments.settings.seconds = seconds;
  };
  app.add_option_function<double>("--seconds", set_seconds, "For the samples of one measurement")
      ->take_last()
      ->check(CLI::Range(0.0, 60.0));
  app.add_flag("--no-retiming", arguments.settings.trusts_losses,
               "Do not time an apparent loss again");
  app.add_flag("--verify-all", arguments.settings.verify_everything,
               "Check every byte of large arrays too");

  declare_own_options(app, choices.own);

  app.add_flag("--list", arguments.list, "Print the cases as JSON, and time nothing");
  app.add_flag("--plans", arguments.plans, "Print each case's plan, and time nothing");
  app.add_flag("--context", arguments.context, "Print a run's context as JSON, and time nothing");
  app.add_flag("--report", arguments.report, "Print the versions, devices and policies");
  app.footer("Options that start with --benchmark_ or --kokkos- go to those libraries.");
}

/// A line for each option that was given, and that the choice of cases makes pointless.
void note_idle_options(const CLI::App& app, Schedule& schedule) {
  for (const std::string flag : {"--suite", "--case", "--quick"}) {
    if (app.count("--array") > 0 && app.count(flag) > 0) {
      schedule.left_out.push_back(flag + " has no effect beside --array");
    }
  }
  bool has_sweep = false;
  bool has_shapes = false;
  for (const DeviceSchedule& device : schedule.devices) {
    for (const ScheduledCase& scheduled : device.cases) {
      has_sweep = has_sweep || scheduled.c.is_in_sweep();
      has_shapes = has_shapes || scheduled.c.suite == "one_thread";
    }
  }
  if (app.count("--seed") > 0 && !has_sweep && !has_shapes) {
    schedule.left_out.emplace_back("--seed has no effect without a random suite or one_thread");
  }
  if (app.count("--layouts") > 0 && !has_sweep) {
    schedule.left_out.emplace_back("--layouts has no effect without a random suite");
  }
}

nlohmann::json to_json(const Layout& layout) {
  return {{"offset", layout.offset}, {"extents", layout.extents}, {"strides", layout.strides}};
}

nlohmann::json to_json(const ScheduledCase& scheduled, const RunSettings& settings) {
  const Case& c = scheduled.c;
  std::vector<std::string> names;
  names.reserve(scheduled.measurements.size());
  for (const Measurement& measurement : scheduled.measurements) {
    names.push_back(measurement.implementation.name);
  }
  return {{"key", scheduled.key},
          {"label", describe(c)},
          {"measurements", scheduled.measurements.size()},
          {"implementations", names},
          {"seconds", settings.seconds_for(c)},
          {"bytes", bytes_of(c)},
          {"type", c.array.type},
          {"channels", c.array.channels},
          {"allocated", c.array.allocated()},
          {"mask", name_of(c.mask, mask_names)},
          {"mask_bytes", c.mask_bytes},
          {"upper", c.part == stridefill::Part::upper},
          {"rows_per_index", c.rows_per_index},
          {"index_run", c.index_run},
          {"shuffled", c.shuffles_indices},
          {"shuffle_window", c.shuffle_window},
          {"operands",
           {to_json(layout_of(c.array)), to_json(operands_of(c)[1]),
            to_json(c.has_source() ? source_of(c) : layout_of(c.array))}}};
}

void print_list(const Schedule& schedule, const RunSettings& settings) {
  nlohmann::json cases;
  for (const DeviceSchedule& device : schedule.devices) {
    for (const ScheduledCase& scheduled : device.cases) {
      cases.push_back(to_json(scheduled, settings));
    }
  }
  std::cout << cases << '\n';
}

void print_plans(const Schedule& schedule) {
  for (const DeviceSchedule& device : schedule.devices) {
    const Workspace workspace(device.device.queue, device.footprint);
    for (const ScheduledCase& scheduled : device.cases) {
      if (scheduled.c.operation == Operation::sparse_rows) continue;
      std::cout << scheduled.key << ": " << describe(scheduled.c) << '\n'
                << own_plan(device.device.queue, scheduled.c, workspace.handles(scheduled.c))
                << "\n\n";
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
  if (arguments.report) {
    std::cout << stridefill::environment_report();
    return 0;
  }
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() == own_group && option->count() > 0) {
      arguments.choices.own.flags.insert(option->get_name());
    }
  }

  Schedule schedule = make_schedule(arguments.choices);
  note_idle_options(app, schedule);
  if (arguments.list) {
    print_list(schedule, arguments.settings);
  } else if (arguments.context) {
    std::cout << nlohmann::json(context_of(schedule)) << '\n';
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
