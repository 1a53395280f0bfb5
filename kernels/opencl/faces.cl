// The kernel for ghost cells.

// The words that a work-item has in flight together, against the registers that they take.
#define GHOSTS_DEEP (ON_CPU ? 1 : 5)

// Writes the ghost word, and moves on to the next.
INLINE void write_ghost(const int width, global uchar* array, Ghost* ghost, Word word,
                        const Word signs) {
  if (is_negated(ghost, ghost->channel)) word = flipped(word, signs);
  store(width, array + ghost->dst, &word);
  ghost->dst += ghost->step;
  ghost->channel += ghost->channel_step;
}

// A work-item's ghost words. All that it copies are loaded before the first is stored.
INLINE void write_ghost_words(const int width, global uchar* array, IN_JOB FaceRules* rules,
                              Ghost ghost) {
  const int parts = (width + 3) / 4;
  Word signs = zero_word();
  if (ghost.negates_all || ghost.negated_channels != 0) {
    UP_TO(i, parts, 4) signs.parts[i] = signs_part(rules, ghost.offset + 4 * i);
  }
  if (ghost.constant_start >= 0) {
    Word word = zero_word();
#pragma unroll 1
    for (int k = 0; k < ghost.count; ++k) {
      if (k == 0 || ghost.constant_step * ghost.channel_step != 0) {
        const int start = ghost.constant_start + ghost.channel * ghost.constant_step;
        UP_TO(i, parts, 4) word.parts[i] = constant_part(rules, start, ghost.offset + 4 * i);
      }
      write_ghost(width, array, &ghost, word, signs);
    }
    return;
  }
  const int depth = min(width < 16 ? 5 : 3, GHOSTS_DEEP);
#pragma unroll 1
  for (; ghost.count > 0; ghost.count -= depth) {
    Word words[GHOSTS_DEEP];
    UP_TO(k, depth, GHOSTS_DEEP) {
      words[k] = zero_word();
      if (k < ghost.count)
        words[k] = load(width, array + ghost.dst + ghost.to_source + k * ghost.step);
    }
    UP_TO(k, depth, GHOSTS_DEEP) {
      if (k < ghost.count) write_ghost(width, array, &ghost, words[k], signs);
    }
  }
}

INLINE void run_face(global uchar* array, IN_JOB FaceJob* job, IN_JOB FaceAxis* axes,
                     IN_JOB FaceRules* rules, uint thread) {
  if (thread >= job->threads) return;
  const Ghost ghost = find_ghost(job, axes, rules, thread);
  if (job->width == 8) {
    write_ghost_words(8, array, rules, ghost);
  } else if (job->width == 4) {
    write_ghost_words(4, array, rules, ghost);
  } else if (job->width == 16) {
    write_ghost_words(16, array, rules, ghost);
  } else if (job->width == 2) {
    write_ghost_words(2, array, rules, ghost);
  } else {
    write_ghost_words(1, array, rules, ghost);
  }
}
