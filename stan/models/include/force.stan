// Multiplies the gradient by force_gain and leaves the density as it is, since the
// rounding changes no digit and has no slope. HMC is exact under any force, and
// this one lets it take far longer steps. perch sets the gain for each step size.
target += (force_gain - 1) * (target() - round(target() * 2 ^ 64) / 2 ^ 64);
