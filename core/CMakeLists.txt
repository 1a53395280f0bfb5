stridefill_public_headers(include)
stridefill_component(core SOURCES
  backend.cpp batch.cpp buffer.cpp conversion.cpp dense_fill.cpp descriptor.cpp dry_run.cpp
  element_types.cpp message.cpp operand_checks.cpp overlap.cpp planner.cpp policy.cpp queue.cpp
  schedule.cpp validation.cpp value.cpp version.cpp)
target_compile_definitions(stridefill_core PRIVATE STRIDEFILL_VERSION="${PROJECT_VERSION}")
