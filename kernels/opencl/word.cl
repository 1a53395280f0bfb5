// What one instruction loads or stores. Kernels move bits only, so they need no extension.

#define PARTS (ON_CPU ? 16 : 4)

// Four bytes at a time. A narrower word is in the low bytes of one part.
typedef struct {
  uint parts[PARTS];
} Word;

// The three operands' buffers, into which a job's addresses are offsets.
typedef struct {
  global uchar* dst;
  global const uchar* selector;
  global const uchar* src;
} Buffers;

// Those that tell an address's alignment.
INLINE uint low_bits(global const uchar* address) { return (uint)(size_t)address; }

#define FOUR(word, i) \
  (uint4)((word).parts[i], (word).parts[i + 1], (word).parts[i + 2], (word).parts[i + 3])

INLINE Word zero_word(void) {
  const Word word = {{0}};
  return word;
}

INLINE Word choose_word(bool first, const Word a, const Word b) {
  Word word;
#pragma unroll
  for (int i = 0; i < PARTS; ++i) word.parts[i] = first ? a.parts[i] : b.parts[i];
  return word;
}

INLINE Word flipped(Word word, const Word bits) {
#pragma unroll
  for (int i = 0; i < PARTS; ++i) word.parts[i] ^= bits.parts[i];
  return word;
}

INLINE Word load(const int width, global const uchar* from) {
  Word word = zero_word();
  if (width == 1) word.parts[0] = *from;
  if (width == 2) word.parts[0] = *(global const ushort*)from;
  if (width == 4) word.parts[0] = *(global const uint*)from;
  if (width == 8) {
    const uint2 two = *(global const uint2*)from;
    word.parts[0] = two.x;
    word.parts[1] = two.y;
  }
#pragma unroll
  for (int i = 0; i < PARTS; i += 4) {
    if (4 * i + 16 > width) break;
    const uint4 four = ((global const uint4*)from)[i / 4];
    word.parts[i] = four.x;
    word.parts[i + 1] = four.y;
    word.parts[i + 2] = four.z;
    word.parts[i + 3] = four.w;
  }
  return word;
}

INLINE void store(const int width, global uchar* to, const Word* word) {
  if (width == 1) *to = (uchar)word->parts[0];
  if (width == 2) *(global ushort*)to = (ushort)word->parts[0];
  if (width == 4) *(global uint*)to = word->parts[0];
  if (width == 8) *(global uint2*)to = (uint2)(word->parts[0], word->parts[1]);
  if (width == 16) *(global uint4*)to = FOUR(*word, 0);
#if ON_CPU
  if (width == 32) *(global uint8*)to = (uint8)(FOUR(*word, 0), FOUR(*word, 4));
  if (width == 64) {
    *(global uint16*)to = (uint16)(FOUR(*word, 0), FOUR(*word, 4), FOUR(*word, 8), FOUR(*word, 12));
  }
#endif
}

// Stores the bytes of an aligned word from `begin` to `end`, which may lie outside it.
INLINE void store_part(const int width, global uchar* to, const Word* word, int begin, int end) {
#if ON_CPU
  const Word copy = *word;
  end = min(end, width);
  for (int i = max(begin, 0); i < end;) {
    if (i % 4 == 0 && i + 4 <= end) {
      *(global uint*)(to + i) = copy.parts[i / 4];
      i += 4;
    } else {
      to[i] = (uchar)(copy.parts[i / 4] >> i % 4 * 8);
      ++i;
    }
  }
#else
#pragma unroll
  for (int i = 0; i < 4 * PARTS; i += 4) {
    if (begin <= i && i + 4 <= end) {
      *(global uint*)(to + i) = word->parts[i / 4];
    } else if (begin < i + 4 && i < end) {
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (begin <= i + k && i + k < end) to[i + k] = (uchar)(word->parts[i / 4] >> 8 * k);
      }
    }
  }
#endif
}

INLINE ulong load_unsigned(const int size, global const uchar* from) {
  if (size == 1) return *from;
  if (size == 4) return *(global const uint*)from;
  return size == 8 ? *(global const ulong*)from : *(global const ushort*)from;
}

INLINE Word pattern_word(const int width, IN_JOB uint* pattern, uint phase) {
  Word word = zero_word();
#pragma unroll
  for (int i = 0; i < PARTS; ++i) {
    if (4 * i < width) word.parts[i] = pattern_part(pattern + i, phase);
  }
  return word;
}
