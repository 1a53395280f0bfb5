// The typed kernels' access to memory. A number has 2 to the power `shift` bytes.
#ifdef TYPED

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

typedef global uchar* Place;

STRIDEFILL_FUNCTION ulong load_number(Place from, int shift) {
  if (shift == 0) return *from;
  if (shift == 1) return *(global const ushort*)from;
  return shift == 2 ? *(global const uint*)from : *(global const ulong*)from;
}

STRIDEFILL_FUNCTION void store_number(Place to, ulong bits, int shift) {
  if (shift == 0) *to = (uchar)bits;
  if (shift == 1) *(global ushort*)to = (ushort)bits;
  if (shift == 2) *(global uint*)to = (uint)bits;
  if (shift == 3) *(global ulong*)to = bits;
}

// Returns what the place held, which was replaced if it was `expected`. The host refuses numbers of
// 8 bytes on a device that cannot do this for them.
STRIDEFILL_FUNCTION ulong swap_if(Place place, ulong expected, ulong wanted, int shift) {
#ifdef cl_khr_int64_base_atomics
  if (shift == 3) return atom_cmpxchg((volatile global ulong*)place, expected, wanted);
#endif
  return atomic_cmpxchg((volatile global uint*)place, (uint)expected, (uint)wanted);
}

// OpenCL 1.2 has no atomic sum of real numbers, so all go by compare-and-swap. The first guess is
// 0.
STRIDEFILL_FUNCTION void combine_atomically(Place place, ulong other, int number, int combine) {
  for (ulong expected = 0;;) {
    const ulong found =
        swap_if(place, expected, combined(expected, other, number, combine), size_shift_of(number));
    if (found == expected) return;
    expected = found;
  }
}

#endif
