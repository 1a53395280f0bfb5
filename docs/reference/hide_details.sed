# Doxygen reads the headers through this filter, so that the reference shows only what a user writes.
# It keeps every line in its place, so Doxygen's messages have the right line numbers.

# Users call the functions of `without_adl` as members of `stridefill`, so they are listed there.
/namespace without_adl/s/.*//

# These members are public only so that the library can call them.
s|/// For the library|/// \\private For the library|

# Template parameters that only choose an overload, and defaults that only admit a braced list.
s/, class = (detail::)?If[A-Za-z]+<[A-Za-z]+>//
s/ = detail::(Braced<Dst>|OpenCvList)//

# Types that a user never names.
s/^detail::Selection<.*> /auto /
s/detail::ScalarOf<Matrix>/typename Matrix::value_type/

# Specialisations count as details, since the page of each header says what it adapts.
s/^struct (ArrayAdapter|ElementTraits)</struct detail::\1</
