# nvcc_wrapper passes its arguments through a shell again, which mangles a definition that has quotes
# or spaces. So no command in the file COMMANDS may have one.
file(STRINGS "${COMMANDS}" commands REGEX "\"command\":")
if(NOT commands MATCHES " -D")
  message(FATAL_ERROR "${COMMANDS} has no definition at all, so it was not read as intended")
endif()
string(REGEX MATCH " (\\\\\")?-D[A-Za-z0-9_]+=[^ ]*\\\\\"[^ ]*| \\\\\"-D[^ ]*" quoted "${commands}")
if(quoted)
  message(FATAL_ERROR "This definition has quotes:${quoted}. Put its text in cmake/configured.hpp.in.")
endif()
